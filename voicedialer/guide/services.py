"""The service provider (Koo et al., section 5): a submit becomes a query and a templated answer.

The policy sees only which slots a service takes, so a new service needs no training.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from voicedialer.guide import browsing, reminding
from voicedialer.guide.answers import Answer, Request
from voicedialer.guide.summary import ENTITIES
from voicedialer.language import grammar


@dataclass(frozen=True)
class Service:
    answer: Callable[[Request], Answer]
    arguments: Collection[str]
    cues: Sequence[str]
    """Templates of the words that ask for it."""
    question: str
    """How the guide checks that this is what the caller wants."""
    needs_yes: bool = False
    """For what can't be undone: the question is asked however sure the policy is."""


Services = Mapping[str, Service]
"""By intention. Where a request has the cues of several, the earliest wins."""


def _follow_up(request: Request) -> Answer:
    """The last question again, with what the caller changed."""
    kept, new = dict(request.memory.slots), request.slots
    if new.keys() & {"title", "genre", "actor"}:
        kept = {s: v for s, v in kept.items() if s in ("day", "time") and "title" not in new}
    if new.get("time") in ("now", "next") or new.get("time", "").startswith("+"):
        kept.pop("day", None)
    service = browsing.describe if request.memory.described else browsing.find
    return service(replace(request, slots=kept | dict(new)))


def standard_services() -> Services:
    table: dict[str, tuple[Callable[[Request], Answer], Collection[str]]] = {
        "forget_all": (reminding.forget_all, ()),
        "forget": (reminding.forget, ("title", "channel", "day", "time")),
        "export": (reminding.export, ()),
        "reminders": (reminding.recite, ()),
        "remind": (reminding.remind, ENTITIES),
        "describe": (browsing.describe, ENTITIES),
        "after": (browsing.after, ENTITIES),
        "before": (browsing.before, ENTITIES),
        "more": (browsing.more, ENTITIES),
        "when": (browsing.when, ENTITIES),
        "find": (browsing.find, ENTITIES),
        "follow_up": (_follow_up, ENTITIES),
    }
    words = grammar.load("guide")["services"]
    return {name: Service(*service, **words[name]) for name, service in table.items()}
