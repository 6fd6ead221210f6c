"""Follow a transcript through the patterns that a dialog listens for, as it grows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from voicedialer.listening import Pattern


class Span(NamedTuple):
    """The characters of a transcript that fill an open slot."""

    start: int
    end: int
    typical: float


class Place(NamedTuple):
    """A way to read the words so far: the slot being filled, and where its phrase began."""

    pattern: Pattern
    slot: int
    start: int
    spans: tuple[Span, ...]

    @property
    def at_end(self) -> bool:
        return self.slot == len(self.pattern.slots)


def _entering(place: Place) -> Iterator[Place]:
    yield place
    if not place.at_end and place.pattern.slots[place.slot].optional:
        yield from _entering(place._replace(slot=place.slot + 1))


class Follower:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._places = {"": [p for each in patterns for p in _entering(Place(each, 0, 0, ()))]}

    def can_begin(self, text: str) -> bool:
        """Whether some pattern starts so. The last word may be unfinished."""
        return any(
            text.endswith(" ")
            if place.at_end
            else place.pattern.slots[place.slot].phrases.begin_with(text[place.start :])
            for place in self._after(text.rpartition(" ")[0])
        )

    def readings(self, text: str) -> list[Place]:
        """Each way in which the whole text fits a pattern."""
        return [place for place in self._after(text) if place.at_end] if text else []

    def _after(self, words: str) -> list[Place]:
        if words not in self._places:
            before = self._after(words.rpartition(" ")[0])
            moved = (after for place in before for after in self._moves(place, words))
            self._places[words] = list(dict.fromkeys(moved))
        return self._places[words]

    @staticmethod
    def _moves(place: Place, words: str) -> Iterator[Place]:
        if place.at_end:
            return
        slot, said = place.pattern.slots[place.slot], words[place.start :]
        if slot.phrases.begin_with(said + " "):
            yield place
        if said in slot.phrases:
            spans = place.spans
            if slot.phrases.typical is not None:
                spans = (*spans, Span(place.start, len(words), slot.phrases.typical))
            if slot.repeats:
                yield Place(place.pattern, place.slot, len(words) + 1, spans)
            yield from _entering(Place(place.pattern, place.slot + 1, len(words) + 1, spans))
