"""The service provider (Koo et al., section 5): a submit becomes a query and a templated answer.

The policy sees only which slots a service takes, so a new service needs no training.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from voicedialer.guide import browsing, facts, reminding
from voicedialer.guide.answers import PROMPTS, Answer, Request
from voicedialer.guide.slots import ACTOR, DAY, ENTITIES, SUBJECTS, TIME, TITLE, Details, Mark
from voicedialer.guide.times import lies_in, settled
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
    cancels: bool = False
    """Whether the question is asked unless the request is a plain order, understood whole."""


Services = Mapping[str, Service]
"""By intention. Where a request has the cues of several, the earliest wins."""


def _follow_up(request: Request) -> Answer:
    """Answer the last question again, with what the caller changed."""
    is_named = bool(request.slots.keys() & {TITLE, ACTOR}) or request.details.position is not None
    if request.memory.has_reminded and is_named and Mark.LIKEWISE in request.details.marks:
        return reminding.remind(request)
    if request.slots == {TIME: "next"} and request.memory.slots.get(TIME) == "next":
        return browsing.after(replace(request, slots={}))
    if request.details.shift:
        request = browsing.shifted(request)
    memory, new = request.memory, request.slots
    if Mark.PICKS in request.details.marks or (not new and not request.details.narrows):
        return facts.answer(memory.fact, request) if memory.fact else browsing.find(request)
    kept, details = dict(memory.slots), memory.details
    if new.keys() & SUBJECTS:
        kept = {} if TITLE in new else {s: v for s, v in kept.items() if s not in SUBJECTS}
        details = Details()
    if lies_in(kept.get(TIME, ""), new.get(TIME)) and DAY in new:  # "No, tonight" keeps the hour.
        new = {**new, TIME: settled(kept[TIME], new[TIME]) or new[TIME]}
    if new.get(TIME) in ("now", "next") or new.get(TIME, "").startswith("+"):
        kept.pop(DAY, None)
    # A new value ends its slot's alternatives and exclusions, and an exclusion ends that value.
    kept = {s: v for s, v in kept.items() if (s, v) not in request.details.excluded}
    details = replace(
        details,
        alternatives=tuple(each for each in details.alternatives if each[0] not in new),
        excluded=tuple(each for each in details.excluded if each not in new.items()),
        marks=details.marks - {Mark.REFERS, Mark.PICKS} - ({Mark.PAST} if DAY in new else set()),
    )
    merged = replace(request, slots={**kept, **new}, details=details.updated(request.details))
    return facts.answer(memory.fact, merged) if memory.fact else browsing.find(merged)


def _say(prompt: str, request: Request) -> Answer:
    return Answer(PROMPTS.say(prompt), request.memory)


def standard_services() -> Services:
    table: dict[str, tuple[Callable[[Request], Answer], Collection[str]]] = {
        "unsupported": (partial(_say, "unsupported"), ()),
        "keep": (partial(_say, "unchanged"), ()),
        "one_at_a_time": (partial(_say, "one_at_a_time"), ()),
        "forget_all": (reminding.forget_all, ()),
        "forget": (reminding.forget, ENTITIES),
        "export": (reminding.export, ()),
        "reminders": (reminding.recite, ENTITIES),
        "remind": (reminding.remind, ENTITIES),
        "after": (browsing.after, ENTITIES),
        "before": (browsing.before, ENTITIES),
        **{fact: (partial(facts.answer, fact), ENTITIES) for fact in facts.FACTS},
        "alongside": (browsing.alongside, ENTITIES),
        "count": (browsing.count, ENTITIES),
        "again": (browsing.again, ENTITIES),
        "more": (browsing.more, ENTITIES),
        "channels": (browsing.channels, ()),
        "clock": (browsing.clock, ()),
        "when": (browsing.when, ENTITIES),
        "find": (browsing.find, ENTITIES),
        "follow_up": (_follow_up, ENTITIES),
    }
    words = grammar.load("guide")["services"]
    return {name: Service(*service, **words[name]) for name, service in table.items()}
