"""The stored form of a turn, read back."""

import json

from pydantic import TypeAdapter

from voicedialer.turns import Turn

_TURNS = TypeAdapter(Turn)


def read_turn(record: str) -> Turn:
    """A field that the record lacks takes its default, and one that `Turn` lacks is ignored."""
    return _TURNS.validate_python(json.loads(record))


def callee(turn: Turn) -> str | None:
    """The name of the listing that the turn's action is about."""
    return next((each.name for each in turn.belief if each.id == turn.listing), turn.listing)


def words_heard(turn: Turn) -> str:
    return turn.heard[0].text if turn.heard else ""
