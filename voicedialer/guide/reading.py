"""Put a row of phrases together: which are negated, which make a range, which are alternatives."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum, auto
from typing import Any

from voicedialer.guide import signs
from voicedialer.guide.parsing import Segment
from voicedialer.guide.slots import DAY, GENRE, SUBJECTS, TIME, TITLE, Details, Mark
from voicedialer.guide.times import DAY_MINUTES, PARTS, RANGE, settled, within
from voicedialer.guide.vocabulary import NAMES, Role
from voicedialer.text import fold

ROUGHLY = 0.25
"""A programme of "an hour" may be shorter or longer by this share."""


class Link(StrEnum):
    """A word that says how the next value is meant. grammars/guide.toml has the words."""

    NOT = auto()
    INSTEAD = auto()
    OR = auto()
    AND = auto()
    FROM = auto()
    BETWEEN = auto()
    TO = auto()
    UNTIL = auto()
    AFTER = auto()
    BEFORE = auto()
    ABOUT = auto()
    IN = auto()
    WITHIN = auto()
    AGO = auto()
    UNDER = auto()
    AT_MOST = auto()
    OVER = auto()
    AT_LEAST = auto()


_YEAR = re.compile(r"(19|20):\d[1-46-9]")
"""The words "twenty twelve" are read as a time, but no programme starts at such a one."""
_OPPOSITE_LINKS = {
    Link.UNDER: Link.AT_LEAST,
    Link.OVER: Link.AT_MOST,
    Link.AFTER: Link.BEFORE,
    Link.BEFORE: Link.AFTER,
    Link.UNTIL: Link.AFTER,
}
_OPPOSITE_MARKS = {Mark.REPEAT: Mark.NEW, Mark.NEW: Mark.REPEAT, Mark.LONG: Mark.SHORT}
_SHIFTS = {Mark.DAY_AFTER: DAY_MINUTES, Mark.DAY_BEFORE: -DAY_MINUTES}
_DAYS_OF_PARTS = {Role.PART_OF_TODAY: "today", Role.PART_OF_YESTERDAY: "yesterday"}
_NEVER_IDLE = frozenset({Link.UNDER, Link.AT_MOST, Link.AT_LEAST, Link.AGO, Link.BETWEEN})
"""Such a link with no value after it means that something was not understood."""
_CUED_BY_LINKS = {Link.AFTER: "after", Link.BEFORE: "before", Link.ABOUT: "describe"}


class Reading:
    """The slots, details and cues of one parse, gathered from left to right."""

    def __init__(self, words: Sequence[str], segments: Sequence[Segment]) -> None:
        self.slots: dict[str, str] = {}
        self.details = Details()
        self.cues: dict[str, int] = {}
        """Each service that was asked for, and where its first cue begins."""
        self.negated_cues: set[str] = set()
        self.stray_negation = ""
        """A word such as "not" that no value follows."""
        self.own_words = [
            word
            for n, word in enumerate(words)
            if not any(s.role in NAMES and s.start <= n < s.end for s in segments)
        ]
        """The words that are no part of a name."""
        self._words = words
        self._links: dict[Link, Segment] = {}
        """The links since the last value."""
        self._last_was_negated = False
        self._value_ends: list[int] = []
        self._clocks: list[tuple[str, set[Link]]] = []
        self._part: str | None = None
        self._rest = list(segments)
        while self._rest:
            self._take(self._rest.pop(0))
        self._finish()

    def _take(self, segment: Segment) -> None:
        if segment.role == Role.LINK:
            self._links[Link(segment.value)] = segment
        elif segment.role == Role.CUE:
            self.cues.setdefault(segment.value, segment.start)
            if Link.NOT in self._links:
                self.negated_cues.add(segment.value)
        elif segment.role == Role.UNKNOWN:
            self._append("unknown", segment.value)
        elif segment.value in (Mark.REMINDER, Mark.EVERY) and segment.role == Role.MARK:
            self._mark(Mark(segment.value))
            if Link.NOT in self._links and segment.value == Mark.REMINDER:
                self.negated_cues.add("remind")
        else:
            if Link.OVER in self._links and segment.role != Role.DURATION:
                self._cue_if_asked_when("finish", Link.OVER)
            self._value_ends.append(segment.end)
            self._take_value(segment, self._links_before(segment))
            self._links = {}

    def _links_before(self, segment: Segment) -> set[Link]:
        links = set(self._links)
        # In "not news or sport", the negation carries on.
        if self._last_was_negated and links & {Link.OR, Link.AND}:
            links.add(Link.NOT)
        # "No sport" is a negation, but "BBC One, no, BBC Two" is a correction.
        correction = self._links.get(Link.INSTEAD)
        if correction and self._text(correction) == "no" and correction.end == segment.start:
            links = {Link.NOT} if segment.role in (Role.GENRE, Role.MARK) else links
            # A whole family of channels is no correction: "no BBC, please".
            is_family = segment.role == Role.CHANNEL and segment.meaning.is_part
            links = {Link.NOT} if is_family and not self.slots else links
        # In "cancel all my reminders but Newsnight", the "but" is an exception.
        is_cancelling = "forget_all" in self.cues or "forget" in self.cues
        if is_cancelling and "but" in self._words[: segment.start]:
            links.add(Link.NOT)
        # "Is Pointless not on today?" asks whether it is.
        is_a_question = TITLE in self.slots and signs.begins(self._words, "yes_or_no_question")
        if is_a_question and Link.NOT in self._links and self._text(self._links[Link.NOT]) == "not":
            links.discard(Link.NOT)
        self._last_was_negated = Link.NOT in links
        if Link.NOT in links and (flipped := links & _OPPOSITE_LINKS.keys()):
            return {_OPPOSITE_LINKS[link] for link in flipped}
        return links

    def _take_value(self, segment: Segment, links: set[Link]) -> None:
        role, value = segment.role, segment.value
        # Whoever asks for Friends is told that Thomas & Friends is only the nearest title.
        is_one_word_of_a_title = (
            role == Role.TITLE
            and segment.meaning.is_part
            and segment.end - segment.start == 1
            and fold(value) != self._text(segment)
        )
        if segment.meaning.is_guess or is_one_word_of_a_title:
            self._append("guessed", self._text(segment))
        if role == Role.CLOCK:
            self._take_clock(segment, links)
        elif role == Role.DURATION:
            self._take_duration(segment, links)
        elif role in (Role.PART_OF_DAY, *_DAYS_OF_PARTS):
            self._take_part(segment, links)
        elif role == Role.MARK and value in _SHIFTS:
            self._change(shift=_SHIFTS[Mark(value)])
        elif role == Role.MARK and Link.NOT not in links:
            self._mark(Mark(value))
        elif role == Role.MARK and value in _OPPOSITE_MARKS:
            self._mark(_OPPOSITE_MARKS[Mark(value)])
        elif self._text(segment) == "last" and "length" in self.cues:
            return  # This is the verb of "how long does it last?".
        elif role == Role.POSITION and Link.NOT not in links and self.details.position is None:
            self._cue_from_links(segment, links)
            self._change(position=int(value))
        elif role in (Role.MARK, Role.POSITION) or (
            role == Role.DAY and links & {Link.AFTER, Link.BEFORE, Link.UNTIL, Link.BETWEEN}
        ):
            self._not_understood(segment)
        elif (
            links & {Link.AFTER, Link.BEFORE}
            and self.slots.keys() & SUBJECTS
            and role.value in SUBJECTS
        ):
            self._not_understood(segment)  # As in "a film after the news".
        else:
            self._cue_from_links(segment, links)
            self._fill(role.value, value, links, segment)

    def _fill(self, slot: str, value: str, links: set[Link], segment: Segment) -> None:
        if Link.NOT in links:
            self._append("excluded", (slot, value))
        elif self.slots.get(slot, value) == value or Link.INSTEAD in links:
            self.slots[slot] = value
        elif links & {Link.OR, Link.AND}:
            self._append("alternatives", (slot, value))
        elif slot == GENRE:
            self._append("topics", value)
        elif slot == DAY and value.startswith("the "):
            self.slots[slot] = value  # As in "Saturday 5th December".
        else:
            self._not_understood(segment)

    def _cue_from_links(self, segment: Segment | None, links: set[Link]) -> None:
        """Before a title or at the end, "after" and "about" ask for services of their own."""
        # In "something about cars" and "documentaries about cars", it only leads to a topic.
        is_topic = segment is not None and segment.role in (Role.GENRE, Role.ACTOR)
        if "length" in self.cues and links & {Link.BEFORE, Link.UNTIL}:
            self.cues["wait"] = self.cues["length"]  # As in "how long have I got before it?".
            return
        for link in links & _CUED_BY_LINKS.keys() & self._links.keys():
            if not (link == Link.ABOUT and is_topic):
                self.cues.setdefault(_CUED_BY_LINKS[link], self._links[link].start)

    def _cue_if_asked_when(self, service: str, link: Link) -> None:
        """As in "what time is it on till?" and "when is Pointless over?"."""
        if link == Link.UNTIL or (TITLE in self.slots and "when" in self.cues):
            self.cues.setdefault(service, self._links[link].start)

    def _take_clock(self, segment: Segment, links: set[Link]) -> None:
        clock = segment.value
        if _YEAR.fullmatch(clock) and links & {Link.FROM, Link.IN}:
            self._fill(GENRE, clock.replace(":", ""), links, segment)
            return
        if self._rest and self._rest[0].value in ("am", "pm"):
            clock = settled(clock, self._rest.pop(0).value) or clock
        elif self._clocks and self._rest and self._rest[0].value == "morning":
            clock = settled(clock, self._rest.pop(0).value) or clock  # "Ten to one in the morning".
        if Link.INSTEAD in links:
            self._clocks.clear()
        if Link.NOT in links:
            self._append("excluded", (TIME, clock))
        else:
            self._clocks.append((clock, links))

    def _take_part(self, segment: Segment, links: set[Link]) -> None:
        if segment.value not in PARTS and not self._clocks:
            return  # This "am" is the verb.
        if Link.NOT in links:
            is_today = segment.role == Role.PART_OF_TODAY
            self._append("excluded", (DAY, "today") if is_today else (TIME, segment.value))
            return
        if segment.role in _DAYS_OF_PARTS:
            self._fill(DAY, _DAYS_OF_PARTS[segment.role], links, segment)
        if self._part and self._part != segment.value and Link.INSTEAD not in links:
            self._append("alternatives", (TIME, segment.value))
        else:
            self._part = segment.value

    def _take_duration(self, segment: Segment, links: set[Link]) -> None:
        minutes = int(segment.value)
        following = self._rest[0] if self._rest and self._rest[0].start == segment.end else None
        suffix = following.value if following and following.role == Role.LINK else None
        if suffix in (Link.AGO, Link.BEFORE, Link.AT_MOST, Link.AT_LEAST):
            links = {Link(self._rest.pop(0).value)}
        if following and following.value in ("later", "earlier"):
            self._change(shift=minutes if self._rest.pop(0).value == "later" else -minutes)
        elif Link.AGO in links:
            self._clocks.append((f"-{minutes}", set()))
        elif Link.BEFORE in links or (following and following.value == Mark.REMINDER):
            self._change(notice=minutes)
        elif Link.WITHIN in links or ("next", set()) in self._clocks:
            self._clocks = [each for each in self._clocks if each[0] != "next"]
            self._clocks.append((f"+0{RANGE}+{minutes}", set()))
        elif links & {Link.UNDER, Link.AT_MOST}:
            self._change(longest=minutes if Link.AT_MOST in links else minutes - 1)
        elif links & {Link.OVER, Link.AT_LEAST}:
            self._change(shortest=minutes if Link.AT_LEAST in links else minutes + 1)
        elif Link.NOT in links:
            self._not_understood(segment)
        elif links & {Link.IN, Link.AFTER}:
            self._clocks.append((f"+{minutes}", set()))
        elif Link.BETWEEN in links:
            self._change(shortest=minutes)
        elif Link.AND in links and self.details.shortest is not None:
            self._change(longest=minutes)
        else:
            slack = round(minutes * ROUGHLY)
            self._change(shortest=minutes - slack, longest=minutes + slack)

    def _finish(self) -> None:
        self._cue_from_links(None, set(self._links))
        for link in {Link.UNTIL, Link.OVER} & self._links.keys():
            self._cue_if_asked_when("finish", link)
        last_cue = max(self.cues.values(), default=0)
        for link, segment in self._links.items():
            is_retraction = self._text(segment) == "no" and segment.start > last_cue
            if link == Link.NOT or is_retraction:
                self.stray_negation = self._text(segment)
            elif link in _NEVER_IDLE:
                self._append("unknown", self._text(segment))
        # "The comedy one" picks from the last answer.
        if any(self._words[end : end + 1] == ["one"] for end in self._value_ends):
            self._mark(Mark.PICKS)
        if time := self._time():
            self.slots[TIME] = time
        for mark in (Mark.PAST, Mark.REFERS, Mark.PICKS, Mark.LIKEWISE, Mark.ALL_OF_THEM):
            if signs.holds(self.own_words, mark):
                self._mark(mark)
        if signs.begins(self._words, "adding") and not signs.holds(self.own_words, "fresh"):
            self._mark(Mark.LIKEWISE)
        if signs.begins(self._words, "past_question"):
            self._mark(Mark.PAST)
        is_reported = signs.holds(self.own_words, "reported_speech")
        if is_reported or signs.begins(self._words, "misheard_present"):
            self._change(marks=self.details.marks - {Mark.PAST})

    def _time(self) -> str | None:
        """Return one value for the time slot, from all the clocks and the part of the day."""
        clocks = self._clocks
        if len(clocks) > 1:  # "Later, at nine" and "next, after ten" are about the hour.
            clocks = [each for each in clocks if each[0] not in ("later", "earlier")] or clocks
        if len(clocks) == 2 and RANGE in clocks[0][0] and not clocks[1][1] - {Link.ABOUT}:
            clocks = [(within(clocks[1][0], clocks[0][0]), set())]  # "At lunchtime, about one".
        if not clocks or (self._part in PARTS and clocks[0][0] in ("later", "next", "earlier")):
            return settled(None, self._part)
        (first, links), *others = clocks
        time = settled(first, self._part) if RANGE not in first else first
        assert time is not None
        if others and _is_range(first, links, *others[0]):
            last = others.pop(0)[0]
            return f"{_start_of_range(time, last)}{RANGE}{last}"
        for other, _ in others:
            self._append("alternatives", (TIME, settled(other, self._part)))
        if ":" not in first or RANGE in first:
            return time
        if Link.BETWEEN in links:
            self._append("unknown", "between")
        if links & {Link.BEFORE, Link.UNTIL} or Mark.FINISHED in self.details.marks:
            start = f"{PARTS[self._part][0]}:00" if self._part in PARTS else ""
            return f"{start}{RANGE}{time}"
        if links & {Link.AFTER, Link.FROM}:
            end = f"{PARTS[self._part][1]}:00" if self._part in ("morning", "afternoon") else ""
            return f"{time}{RANGE}{end}"
        return time

    def _not_understood(self, segment: Segment) -> None:
        start = min((link.start for link in self._links.values()), default=segment.start)
        self._append("unknown", " ".join(self._words[start : segment.end]))

    def _mark(self, mark: Mark) -> None:
        self._change(marks=self.details.marks | {mark})

    def _append(self, field: str, item: object) -> None:
        self._change(**{field: (*getattr(self.details, field), item)})

    def _change(self, **changes: Any) -> None:
        self.details = replace(self.details, **changes)

    def _text(self, segment: Segment) -> str:
        return " ".join(self._words[segment.start : segment.end])


def _is_range(first: str, first_links: set[Link], last: str, last_links: set[Link]) -> bool:
    if ":" not in last or RANGE in first + last or not (":" in first or first == "now"):
        return False
    is_between = Link.BETWEEN in first_links and Link.AND in last_links
    return is_between or bool(last_links & {Link.TO, Link.UNTIL, Link.BEFORE})


def _start_of_range(first: str, last: str) -> str:
    """In "eight to ten PM", the eight is in the evening too."""
    if first == "now":
        return ""
    if not first.endswith("?") or last.endswith("?"):
        return first
    hour, last_hour = int(first.partition(":")[0]) % 12, int(last.partition(":")[0])
    is_afternoon = (last_hour % 24 >= 12) == (hour <= last_hour % 12)
    return settled(first, "pm" if is_afternoon else "am") or first
