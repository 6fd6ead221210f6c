"""What a request holds: slots, which are tracked and can be asked about, and details."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Self


class SlotName(StrEnum):
    INTENTION = "intention"
    TITLE = "title"
    CHANNEL = "channel"
    DAY = "day"
    TIME = "time"
    GENRE = "genre"
    """A genre, such as comedy, or a topic, such as gardening."""
    ACTOR = "actor"
    """Anyone who appears in a programme, presents it or directs it."""


INTENTION, TITLE, CHANNEL, DAY, TIME, GENRE, ACTOR = SLOTS = tuple(SlotName)
ENTITIES = SLOTS[1:]
SUBJECTS = (TITLE, GENRE, ACTOR)

Slots = Mapping[str, str]
Filling = tuple[str, str]
"""A slot and a value for it."""


class Mark(StrEnum):
    """Something that a request says besides its slots. grammars/guide.toml has the words."""

    NEW = "new"
    REPEAT = "repeat"
    SUBTITLED = "subtitled"
    SHORT = "short"
    LONG = "long"
    FINISHED = "finished"
    """The programme must be over by the end of the time that was asked for."""
    EVERY = "every"
    """Every showing is meant, and not just the next."""
    REMINDER = "reminder"
    PAST = "past"
    REFERS = "refers"
    """It is about the programme last spoken of: "is it on tomorrow?"."""
    PICKS = "picks"
    """It picks from the programmes just read out: "the one on BBC Two"."""
    DAY_AFTER = "day_after"
    DAY_BEFORE = "day_before"
    """These two are read as a `shift`."""
    ALL_OF_THEM = "all_of_them"
    """It is about all the programmes just read out."""
    LIKEWISE = "likewise"
    """It asks for what was just done, for another programme: "and Newsnight too"."""
    TENTATIVE = "tentative"
    """It speaks of cancelling, but is not plainly an order to cancel."""


FILTERS = frozenset({Mark.NEW, Mark.REPEAT, Mark.SUBTITLED, Mark.SHORT, Mark.LONG, Mark.FINISHED})
"""The marks that narrow a search."""


@dataclass(frozen=True)
class Details:
    """The rest of a request. It is taken from the likeliest reading, and is not tracked."""

    topics: tuple[str, ...] = ()
    """More genres or topics that must hold, beside the one in the slot."""
    alternatives: tuple[Filling, ...] = ()
    """Values that will do as well as the one in their slot: "BBC One or BBC Two"."""
    excluded: tuple[Filling, ...] = ()
    shortest: int | None = None
    longest: int | None = None
    """Both lengths are in minutes."""
    position: int | None = None
    """Which of the programmes is meant, as an index: 0 is the first and -1 the last."""
    notice: int | None = None
    """How many minutes before the start a reminder should ring."""
    shift: int | None = None
    """How many minutes after the time of the last answer is meant: "and an hour later?"."""
    marks: frozenset[Mark] = frozenset()
    unknown: tuple[str, ...] = ()
    """The stretches of words that were not understood."""
    guessed: tuple[str, ...] = ()
    """The stretches that were taken for a name which they only resemble."""

    @property
    def narrows(self) -> bool:
        """Whether these say something about the programmes that are wanted."""
        lengths = self.shortest is not None or self.longest is not None
        return bool(self.topics or self.excluded or lengths or self.marks & FILTERS)

    def updated(self, later: Self) -> Self:
        """Return these details, with those that a later turn gave in their place."""
        given = {
            field.name: value
            for field in fields(later)
            if (value := getattr(later, field.name)) != field.default
        }
        given |= {"marks": self.marks | later.marks, "excluded": self.excluded + later.excluded}
        return replace(self, **given)
