"""Stored entries and turns, read back."""

import json
from functools import cache

from pydantic import TypeAdapter

from voicedialer.calllog.entries import Entry
from voicedialer.turns import Turn

# Building a validator takes time that a starting program should not spend.
_validator = cache(TypeAdapter)


def read_entry(stored: bytes) -> Entry:
    """Raises ValueError for an entry that could never be stored."""
    entry: Entry = _validator(Entry).validate_python(json.loads(stored))
    if entry.turn:
        read_turn(entry.turn.record)
    return entry


def read_turn(record: str) -> Turn:
    """A field that the record lacks takes its default, and one that `Turn` lacks is ignored."""
    turn: Turn = _validator(Turn).validate_python(json.loads(record))
    return turn


def callee(turn: Turn) -> str | None:
    """The name of the listing that the turn's action is about."""
    return next((each.name for each in turn.belief if each.id == turn.listing), turn.listing)


def words_heard(turn: Turn) -> str:
    return turn.heard[0].text if turn.heard else ""
