"""Cut a request into the cheapest row of known phrases, in whatever order they come."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from voicedialer.guide import signs
from voicedialer.guide.vocabulary import NAMES, Meaning, Role, Vocabulary
from voicedialer.language import grammar
from voicedialer.language.numerals import cardinal

BEAM = 6
MARGIN = 3.5
LONGEST_NAME = 10
LONGEST_SOUND_ALIKE = 5
MOST_PROBES = 6

_SINGLE = NAMES | {Role.CLOCK}
"""A request has one value for each of these, unless a link stands between two."""
_NEED_SUBJECT = frozenset({"when", "describe", "remind", "forget", "forget_all"})
_NEED_DURATION = frozenset({"under", "at_most", "at_least", "ago"})
_PARTS = frozenset({Role.PART_OF_DAY, Role.PART_OF_TODAY})
_CLOCK_WORDS = frozenset({"am", "pm", "p", "oclock", "clock", "oh", "ish"})


class Segment(NamedTuple):
    """The words from `start` up to `end`, and what they mean."""

    start: int
    end: int
    meaning: Meaning

    @property
    def role(self) -> Role:
        return self.meaning.role

    @property
    def value(self) -> str:
        return self.meaning.value

    @property
    def is_shaky(self) -> bool:
        return self.role == Role.UNKNOWN or self.meaning.is_part


class Parse(NamedTuple):
    cost: float = 0.0
    segments: tuple[Segment, ...] = ()
    """All but the fillers."""
    filled: frozenset[Role] = frozenset()
    """The roles that have had a value since the last link."""


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._costs = vocabulary, vocabulary.costs
        self._homophones = grammar.meanings(grammar.load("guide")["homophones"])

    def parse(self, words: Sequence[str], asked: Role | None, *, is_speech: bool) -> list[Parse]:
        """Return the best parses, cheapest first. `asked` is what the guide asked for."""
        expected = [signs.led_to(words[:n], "expected_after") for n in range(len(words))]
        expected[0] = {asked} if asked else {Role.TITLE, Role.CHANNEL}
        lattice = []
        for n, roles in enumerate(expected):
            extra = self._costs.unknown_name if n and roles & NAMES else 0
            lattice.append([Segment(n, n + 1, Meaning(self._costs.unknown + extra, Role.UNKNOWN))])
        openings = {n for n, roles in enumerate(expected) if roles & NAMES}
        for segment in self._exact(words, is_speech):
            if segment.role in NAMES and not segment.meaning.is_doubtful:
                openings.add(segment.start)
            lattice[segment.start].append(self._placed(segment, expected[segment.start], words))
        parses = self._cheapest(lattice)
        # Fuzzy matching is the costly step, and a request that is spelt right has no need of it.
        shaky = [n for s in parses[0].segments if s.is_shaky for n in range(s.start, s.end)]
        if not shaky:
            return parses
        for segment in self._misspelt(words, shaky, openings, is_speech):
            lattice[segment.start].append(self._placed(segment, expected[segment.start], words))
        return self._cheapest(lattice)

    def _exact(self, words: Sequence[str], is_speech: bool) -> Iterator[Segment]:
        for start in range(len(words)):
            key = ""
            for end, word in enumerate(words[start:], start + 1):
                key += word
                if len(key) > self._vocabulary.longest:
                    break
                for meaning in self._vocabulary.exact(key):
                    # Word breaks count for nothing in a name, but "a long" is not "along".
                    if meaning.role in NAMES or self._is_listed(words[start:end], meaning):
                        yield Segment(start, end, meaning)
            for key, end, swaps in self._sound_alikes(words, start):
                for meaning in self._vocabulary.exact(key):
                    if meaning.role in NAMES or (is_speech and meaning.role == Role.CLOCK):
                        cost = meaning.cost + self._costs.homophone * swaps
                        yield Segment(start, end, meaning._replace(cost=cost))

    def _is_listed(self, words: Sequence[str], meaning: Meaning) -> bool:
        if meaning.role in (Role.CLOCK, Role.GENRE, Role.PART_OF_TODAY):
            return True
        return " ".join(words) in self._vocabulary.forms[meaning.role]

    def _sound_alikes(self, words: Sequence[str], start: int) -> Iterator[tuple[str, int, int]]:
        """Yield the keys of short spans with homophones put in: "ITV for" is ITV 4."""
        keys = [("", 0)]
        for end, word in enumerate(words[start : start + LONGEST_SOUND_ALIKE], start + 1):
            alike = self._homophones.get(word)
            swapped = [(key + alike, swaps + 1) for key, swaps in keys] if alike else []
            keys = [(key + word, swaps) for key, swaps in keys] + swapped
            yield from ((key, end, swaps) for key, swaps in keys if swaps)

    def _misspelt(
        self, words: Sequence[str], shaky: Sequence[int], likely: set[int], is_speech: bool
    ) -> Iterator[Segment]:
        """A name takes in the shaky words, and most likely begins where one is `likely`."""
        first, last = shaky[0], shaky[-1] + 1
        openings = [n for n in range(first) if n in likely and words[n] not in signs.ARTICLES]
        probes = [(first, last), *_runs(shaky)]
        probes += [(n, end) for n in reversed(openings[-2:]) for end in (last, last + 2)]
        probes.append((first, last + 2))
        texts = list(dict.fromkeys(" ".join(words[start:end]) for start, end in probes))
        spans = [
            (start, end)
            for start in sorted({*openings, *range(max(first - 2, 0), last)})
            for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1)
            if any(start <= n < end for n in shaky)
        ]
        said = [" ".join(words[start:end]) for start, end in spans]
        for n, meaning in self._vocabulary.misspelt(texts[:MOST_PROBES], said, is_speech=is_speech):
            yield Segment(*spans[n], meaning)

    def _placed(self, segment: Segment, expected: set[Role], words: Sequence[str]) -> Segment:
        """Return the segment with the cost of standing where it does."""
        start, end, meaning = segment
        costs, extra = self._costs, 0.0
        previous = words[start - 1] if start else ""
        if meaning.role in NAMES:
            is_bare_number = meaning.role == Role.CHANNEL and self._means(
                words[start:end], Role.CLOCK
            )
            if meaning.role not in expected or (is_bare_number and previous != "on"):
                extra = costs.unexpected + (costs.doubtful if meaning.is_doubtful else 0)
        elif previous in ("on", "channel", "number") and self._means(
            words[start:end], Role.CHANNEL
        ):
            # "On Yesterday" and "on 205" name channels, but "what was on yesterday" does not.
            is_clock = not _CLOCK_WORDS.isdisjoint(words[end : end + 1])
            is_day = meaning.role == Role.DAY and signs.holds(words, "past")
            extra = 0 if is_clock or is_day else costs.unexpected + costs.doubtful
        elif meaning.role == Role.DAY and "channel" in words[end : end + 1]:
            is_a_channel = previous == "the" and self._means(words[start:end], Role.CHANNEL)
            extra = costs.unexpected + costs.doubtful if is_a_channel else 0
        elif meaning.role in _PARTS and signs.holds(
            words[max(start - 2, 0) : end], "beside_a_part"
        ):
            extra = costs.unexpected + costs.doubtful
        elif meaning.role == Role.CLOCK:
            return self._placed_clock(segment, Role.CLOCK in expected, words)
        return Segment(start, end, meaning._replace(cost=meaning.cost + extra))

    def _placed_clock(self, segment: Segment, is_expected: bool, words: Sequence[str]) -> Segment:
        start, end, meaning = segment
        previous, extra = words[start - 1] if start else "", 0.0
        if previous in ("to", "or", "and") and start > 1:
            is_expected = words[start - 2] in _CLOCK_WORDS or self._means(
                [words[start - 2]], Role.CLOCK
            )
        if list(words[end : end + 1]) in (["till"], ["until"]):
            is_expected |= self._means(words[end + 1 : end + 2], Role.CLOCK)
        hour = meaning.value.partition(":")[0]
        is_hour = hour.isdigit() and " ".join(words[start:end]) == cardinal(hour)
        is_bare = is_hour and _CLOCK_WORDS.isdisjoint(words[end : end + 1])
        if previous in ("from", "between") and "to" in words[start:end]:
            extra = self._costs.doubtful  # "From ten to eleven" is not at 10:50.
        elif is_expected:
            extra = self._costs.expected_clock
        elif is_bare:
            extra, meaning = self._costs.doubtful, meaning._replace(is_doubtful=True)
        return Segment(start, end, meaning._replace(cost=meaning.cost + extra))

    def _means(self, words: Sequence[str], role: Role) -> bool:
        return any(meaning.role == role for meaning in self._vocabulary.exact("".join(words)))

    def _cheapest(self, lattice: list[list[Segment]]) -> list[Parse]:
        """Run a beam search from left to right."""
        arriving: list[list[Parse]] = [[Parse()], *([] for _ in lattice)]
        for start, leaving in enumerate(lattice):
            for parse in _pruned(arriving[start]):
                for segment in leaving:
                    arriving[segment.end].append(self._extended(parse, segment))
        return _pruned([self._finished(parse) for parse in arriving[-1]])

    def _extended(self, parse: Parse, segment: Segment) -> Parse:
        cost, role = parse.cost + segment.meaning.cost, segment.role
        if role == Role.FILLER:
            return Parse(cost, parse.segments, parse.filled)
        if role in parse.filled and role in _SINGLE:
            cost += self._costs.repeated
        filled = frozenset() if role == Role.LINK else parse.filled | {role}
        return Parse(cost, (*parse.segments, segment), filled)

    def _finished(self, parse: Parse) -> Parse:
        """Prefer "when is This Morning on" as a title to a question about this morning."""
        roles = {segment.role for segment in parse.segments} - {Role.CUE, Role.LINK, Role.MARK}
        cues = {segment.value for segment in parse.segments if segment.role == Role.CUE}
        subjects = {Role.TITLE, Role.GENRE, Role.ACTOR, Role.POSITION}
        links = {segment.value for segment in parse.segments if segment.role == Role.LINK}
        lacks_subject = cues & _NEED_SUBJECT and roles and not roles & subjects
        if lacks_subject or (links & _NEED_DURATION and Role.DURATION not in roles):
            return parse._replace(cost=parse.cost + self._costs.no_subject)
        return parse


def _runs(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each run of consecutive numbers."""
    for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        members = [place for _, place in run]
        yield members[0], members[-1] + 1


def _pruned(parses: list[Parse]) -> list[Parse]:
    """Keep the few cheapest that differ in what they mean."""
    parses.sort(key=lambda parse: parse.cost)
    kept: dict[tuple[tuple[Role, str], ...], Parse] = {}
    for parse in parses:
        if parse.cost > parses[0].cost + MARGIN or len(kept) == BEAM:
            break
        wording = (Role.CUE, Role.LINK, Role.UNKNOWN)
        values = tuple((s.role, s.value) for s in parse.segments if s.role not in wording)
        cues = sorted({(s.role, s.value) for s in parse.segments if s.role == Role.CUE})
        kept.setdefault((*values, *cues), parse)
    return list(kept.values())
