"""What a service is given, what it gives back, and how a programme is put into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from voicedialer.guide.catalogue import Catalogue
from voicedialer.guide.schedule import Programme
from voicedialer.guide.times import clock_name, moment_name
from voicedialer.language.prompts import Prompts

PROMPTS = Prompts("guide")


@dataclass(frozen=True)
class Memory:
    """What outlasts a request. The belief does not, so follow-ups are resolved from this."""

    slots: Mapping[str, str] = field(default_factory=dict)
    results: Sequence[Programme] = ()
    told: int = 0
    """How many of the results have been read out."""
    described: bool = False
    reminders: tuple[Programme, ...] = ()


@dataclass(frozen=True)
class Request:
    slots: Mapping[str, str]
    memory: Memory
    catalogue: Catalogue
    now: datetime
    calendar: str | None = None
    """Where the reminders are kept, if they are."""

    def showing(self, programme: Programme) -> str:
        """Such as "Pointless is on BBC One tomorrow at 5:15 PM"."""
        if programme.start <= self.now < programme.stop:
            until = clock_name(programme.stop.astimezone(self.now.tzinfo))
            when = PROMPTS.say("until", time=until)
        else:
            when = moment_name(programme.start, self.now)
        tense = "showing" if programme.stop > self.now else "shown"
        return PROMPTS.say(tense, title=programme.title, channel=programme.channel, when=when)


@dataclass(frozen=True)
class Answer:
    prompt: str
    memory: Memory
    results: Sequence[Programme] = ()
    missing: str | None = None
    """A slot without which the service can't go on. The guide asks for it."""
