"""Channels and their programmes. Every time is in UTC."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Programme:
    title: str
    channel: str
    """The channel's first name."""
    start: datetime
    stop: datetime
    episode: str = ""
    description: str = ""
    genres: tuple[str, ...] = ()
    actors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schedule:
    channels: dict[str, list[str]]
    """All the names of each channel, under its first."""
    programmes: list[Programme]
    problems: tuple[str, ...] = ()
    """Why each programme that could not be read was left out."""
