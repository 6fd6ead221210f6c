"""Choose the service that a reading asks for, and what kind of turn that makes it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from voicedialer.guide import signs
from voicedialer.guide.actions import Act
from voicedialer.guide.reading import Reading
from voicedialer.guide.slots import (
    CHANNEL,
    DAY,
    ENTITIES,
    INTENTION,
    SUBJECTS,
    TIME,
    TITLE,
    Details,
    Mark,
    Slots,
)

_CANCELLING = frozenset({"forget", "forget_all"})
_CHANGING = _CANCELLING | {"remind"}
_MAKE_A_SEARCH = {"when": SUBJECTS, "more": (DAY, TIME), "channels": ENTITIES}
"""With these slots the intention is a plain search, so the two must not compete."""
_ASKED_OF_A_PROGRAMME = {
    Mark.FINISHED: "finish",
    Mark.REPEAT: "repeat",
    Mark.NEW: "repeat",
    Mark.SUBTITLED: "subtitles",
    Mark.LONG: "length",
    Mark.SHORT: "length",
}


class Interpretation(NamedTuple):
    act: Act
    slots: Slots
    details: Details = Details()


def interpret(
    reading: Reading, words: Sequence[str], services: Sequence[str], *, answering: bool
) -> Interpretation:
    """Of several services that are cued, the earliest in `services` wins."""
    slots: Slots = reading.slots
    details = reading.details
    if _takes_a_reminder_off(reading, words):
        reading.cues.setdefault("forget", 0)
        rest = [each for each in details.unknown if not signs.consists_of([each], "switching")]
        reading.details = details = replace(details, unknown=tuple(rest))
    intention = next((name for name in services if name in reading.cues), None)
    is_refusal = signs.holds(words, "unwanted") and Mark.PICKS in details.marks
    if (
        intention in _CHANGING
        or Mark.REMINDER in details.marks
        or (is_refusal and _refused(details))
    ):
        intention, slots, details = _about_reminders(intention, reading, words)
    elif reading.stray_negation and reading.stray_negation != "no":
        details = replace(details, unknown=(*details.unknown, reading.stray_negation))
    has_content = bool(slots or details.narrows or details.shift) or details.position is not None
    if intention is None and answering and has_content:
        return Interpretation(Act.ANSWER, slots, details)
    if intention in (None, "find", "more") and _carries_on(reading):
        intention = "follow_up"
    elif intention in (None, "find") and (fact := _fact_asked(reading, words)):
        intention = fact
        if Mark.FINISHED in details.marks:  # The time is the viewer's, and not the programme's.
            slots = {slot: value for slot, value in slots.items() if slot != TIME}
        marks = details.marks - _ASKED_OF_A_PROGRAMME.keys()
        details = replace(details, marks=marks, shortest=None, longest=None)
    elif intention == "find" and slots == {TIME: "next"} and signs.begins(words, "carrying_on"):
        intention = "follow_up"
    elif intention is None and has_content:
        intention = "follow_up" if _is_fragment(reading, words) else "find"
    elif intention is None:
        intention = "find" if signs.holds(words, "about_television") else None
    elif slots.keys() & _MAKE_A_SEARCH.get(intention, ()):
        intention = "find"
    elif intention == "clock" and slots:
        intention = "when"
    is_lost = bool(details.unknown) and not has_content and intention not in ("unsupported", "keep")
    if intention is None or intention not in services or is_lost:
        return Interpretation(Act.UNCLEAR, {}, details)
    return Interpretation(Act.REQUEST, {**slots, INTENTION: intention}, details)


def _takes_a_reminder_off(reading: Reading, words: Sequence[str]) -> bool:
    is_switching = signs.begins(words, "switching") and Mark.REMINDER in reading.details.marks
    is_taking = is_switching or signs.begins(words, "taking")
    return is_taking and signs.holds(reading.own_words, "away")


def _refused(details: Details) -> list[str]:
    return [value for slot, value in details.excluded if slot == TITLE]


def _about_reminders(
    intention: str | None, reading: Reading, words: Sequence[str]
) -> tuple[str | None, Slots, Details]:
    """Nothing is changed by a request that is negated, that is a question, or that is two."""
    cues, slots, details = reading.cues.keys(), reading.slots, reading.details
    refused = _refused(details)
    if reading.negated_cues & _CHANGING or (reading.stray_negation and cues & _CHANGING):
        return "keep", slots, details
    if intention in ("unsupported", "keep", "export", "reminders"):
        return intention, slots, details
    if cues & _CANCELLING and "remind" in cues:
        return "one_at_a_time", slots, details
    if intention in _CANCELLING:
        return _cancelling(intention, reading, words)
    if refused and TITLE not in slots and signs.holds(words, "unwanted"):
        # "I don't need the Newsnight reminder" is asked about before it is acted on.
        details = replace(details, excluded=(), marks=details.marks | {Mark.TENTATIVE})
        return "forget", {**slots, TITLE: refused[0]}, details
    if (refused and TITLE not in slots) or reading.stray_negation:
        return "keep", slots, details
    opening = words[: reading.cues["remind"]] if "remind" in cues else reading.own_words
    return "reminders" if signs.holds(opening, "checking") else "remind", slots, details


def _cancelling(
    intention: str, reading: Reading, words: Sequence[str]
) -> tuple[str, Slots, Details]:
    slots, details = reading.slots, reading.details
    marks = set(details.marks)
    is_order = signs.consists_of(words[: reading.cues[intention]], "before_an_order")
    if not is_order or details.guessed or signs.holds(reading.own_words, "condition"):
        marks.add(Mark.TENTATIVE)
    if TITLE in slots and signs.holds(reading.own_words, "all_reminders"):
        marks.add(Mark.EVERY)
    if intention == "forget_all" or Mark.EVERY in marks:
        marks.add(Mark.EVERY)
        intention = "forget" if slots else "forget_all"
    return intention, slots, replace(details, marks=frozenset(marks))


def _fact_asked(reading: Reading, words: Sequence[str]) -> str | None:
    """Tell "is it a repeat?" from "is there anything new?"."""
    marks = reading.details.marks
    is_picked = reading.details.position is not None
    is_about_one = TITLE in reading.slots or Mark.REFERS in marks or is_picked
    if not is_about_one or not signs.begins(words, "yes_or_no_question"):
        return None
    if signs.holds(reading.own_words, "searching"):
        return None
    if reading.details.shortest or reading.details.longest:
        return "length"
    return next((name for mark, name in _ASKED_OF_A_PROGRAMME.items() if mark in marks), None)


def _carries_on(reading: Reading) -> bool:
    """Tell whether a whole question needs the last one, as "what is he in tomorrow?" does."""
    slots, details = reading.slots, reading.details
    if slots.keys() & {DAY, TIME, CHANNEL} and not slots.keys() & SUBJECTS:
        return bool(details.shift) or signs.holds(reading.own_words, "of_a_person")
    is_another = Mark.LIKEWISE in details.marks and TITLE in slots and "find" not in reading.cues
    return bool(details.shift) or is_another


def _is_fragment(reading: Reading, words: Sequence[str]) -> bool:
    """Whether the words only change the last question, as "tomorrow?" and "not on ITV" do."""
    if signs.begins(words, "carrying_on") or signs.holds(reading.own_words, "replacing"):
        return True
    if not reading.slots and signs.holds(words, "comparing"):
        return True
    is_one_change = reading.slots.keys() <= {DAY, TIME} or reading.slots.keys() == {CHANNEL}
    return is_one_change and not signs.holds(words, "fresh")
