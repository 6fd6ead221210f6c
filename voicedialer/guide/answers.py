"""What a service is given, what it gives back, and how a programme is put into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from voicedialer.guide.calendar import Reminder
from voicedialer.guide.catalogue import Catalogue
from voicedialer.guide.schedule import Programme
from voicedialer.guide.slots import Details, Slots
from voicedialer.guide.times import clock_name, moment_name
from voicedialer.language.prompts import Prompts

PROMPTS = Prompts("guide")


@dataclass(frozen=True)
class Memory:
    """What outlasts a request. The belief does not, so follow-ups are resolved from this."""

    slots: Slots = field(default_factory=dict)
    details: Details = field(default_factory=Details)
    results: Sequence[Programme] = ()
    told: int = 0
    """How many of the results have been read out."""
    focus: Programme | None = None
    """The programme that "it" stands for."""
    fact: str | None = None
    """The service that told a fact about a named programme, if the last answer was such."""
    has_reminded: bool = False
    """Whether the last answer set a reminder."""
    reminders: tuple[Reminder, ...] = ()


@dataclass(frozen=True)
class Request:
    slots: Slots
    memory: Memory
    catalogue: Catalogue
    now: datetime
    calendar: str | None = None
    """Where the reminders are kept, if they are."""
    details: Details = field(default_factory=Details)

    def values(self, slot: str) -> list[str]:
        """Return the slot's value and its alternatives, or nothing if it has none."""
        if slot not in self.slots:
            return []
        others = [value for name, value in self.details.alternatives if name == slot]
        return list(dict.fromkeys([self.slots[slot], *others]))

    def showing(self, programme: Programme) -> str:
        """Such as "Pointless is on BBC One tomorrow at 5:15 PM"."""
        if programme.start <= self.now < programme.stop:
            when = PROMPTS.say("until", time=self.clock(programme.stop))
        else:
            when = moment_name(programme.start, self.now)
        key = "showing" if programme.stop > self.now else "shown"
        channel = programme.channel or PROMPTS.say("no_channel_named")
        return PROMPTS.say(key, title=programme.title, channel=channel, when=when)

    def clock(self, moment: datetime) -> str:
        return clock_name(moment.astimezone(self.now.tzinfo))


@dataclass(frozen=True)
class Answer:
    prompt: str
    memory: Memory
    results: Sequence[Programme] = ()
    missing: str | None = None
    """A slot without which the service can't go on. The guide asks for it."""


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def listed(items: Sequence[str], joint: str = "and") -> str:
    """Return "a", "a and b", or "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {joint} {last}" if others else last
