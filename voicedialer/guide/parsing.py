"""Read a request as the cheapest row of known phrases, in whatever order they come."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from voicedialer.guide.catalogue import SUBJECTS
from voicedialer.guide.names import Fit
from voicedialer.guide.vocabulary import NAME, Meaning, Vocabulary
from voicedialer.language import grammar

UNKNOWN = 4.0
UNKNOWN_NAME = 1.2
"""More for passing over a word where a name is expected."""
UNEXPECTED = 1.5
DOUBTFUL = 3.0
"""More for a doubtful name, or a bare number, where none is expected."""
UNLISTED = 4.2
UNLISTED_PER_WORD = 1.6
NO_SUBJECT = 3.0
"""For asking when something is on, or what it is about, without naming it."""
HOMOPHONE = 0.9
AT_CLOCK = -0.5
"""For a time that follows "at"."""
BEAM = 6
MARGIN = 3.5
LONGEST_NAME = 10
LONGEST_SOUND_ALIKE = 5
MOST_PROBES = 6

_NAMES = frozenset({"title", "channel", "actor"})
_BETWEEN = ("the", "a", "an", "any")
_NEED_SUBJECT = frozenset({"when", "describe", "remind", "forget", "forget_all"})


class Parse(NamedTuple):
    cost: float
    slots: dict[str, str]
    cues: frozenset[str]
    shaky: tuple[int, ...]
    """The words that nothing explains well."""


class _Edge(NamedTuple):
    end: int
    meaning: Meaning
    shaky: tuple[int, ...] = ()


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        guide = grammar.load("guide")
        self._expected = _slots_by_phrase(guide["expected_after"])
        self._homophones = grammar.meanings(guide["homophones"])
        self._unlisted = _slots_by_phrase(guide["unlisted_after"])

    def parse(self, words: list[str], asked: str | None = None) -> list[Parse]:
        """The best readings, cheapest first. `asked` is the slot that the guide asked for."""
        expected = _following(words, self._expected)
        expected[0] = {"clock" if asked == "time" else asked} if asked else {"title", "channel"}
        edges: list[list[_Edge]] = [
            [_Edge(n + 1, Meaning(UNKNOWN + UNKNOWN_NAME * bool(n and slots & _NAMES)), (n,))]
            for n, slots in enumerate(expected[:-1])
        ]
        openings = {n for n, slots in enumerate(expected) if slots & _NAMES}
        for start, end, meaning in self._exact(words):
            if meaning.fills and meaning.fills[0][0] in _NAMES and not meaning.doubtful:
                openings.add(start)
            shaky = tuple(range(start, end)) if meaning.cost >= NAME[Fit.PART] else ()
            edges[start].append(_Edge(end, _placed(meaning, expected[start], words, end), shaky))
        parses = _cheapest(edges)
        # Fuzzy matching is the costly step, and a request that is spelt right has no need of it.
        if shaky := parses[0].shaky:
            for start, end, meaning in self._misspelt(words, shaky, openings):
                edges[start].append(_Edge(end, _placed(meaning, expected[start], words, end)))
            for start, end, meaning in self._unlisted_names(words, shaky, asked):
                if meaning.fills[0][0] != "title" and len(edges[start]) == 1:
                    # Nothing else can be made of it: "what's on Netflix" is not "what's on".
                    meaning = meaning._replace(cost=meaning.cost - UNLISTED / 2)
                edges[start].append(_Edge(end, meaning))
            parses = _cheapest(edges)
        # Slots are tracked apart, so readings of another build would mix into a false one.
        return [parse for parse in parses if _build(parse) == _build(parses[0])]

    def _exact(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meaning]]:
        for start in range(len(words)):
            key = ""
            for end, word in enumerate(words[start:], start + 1):
                if len(key := key + word) > self._vocabulary.longest:
                    break
                yield from ((start, end, meaning) for meaning in self._vocabulary.exact(key))
            for key, end, swaps in self._sound_alikes(words, start):
                for meaning in self._vocabulary.exact(key):
                    yield start, end, meaning._replace(cost=meaning.cost + HOMOPHONE * swaps)

    def _sound_alikes(self, words: Sequence[str], start: int) -> Iterator[tuple[str, int, int]]:
        """The keys of short spans with homophones put in: "you TV" is UTV, "ITV for" is ITV 4."""
        keys = [("", 0)]
        for end, word in enumerate(words[start : start + LONGEST_SOUND_ALIKE], start + 1):
            alike = self._homophones.get(word)
            swapped = [(key + alike, swaps + 1) for key, swaps in keys] if alike else []
            keys = [(key + word, swaps) for key, swaps in keys] + swapped
            yield from ((key, end, swaps) for key, swaps in keys if swaps)

    def _misspelt(
        self, words: Sequence[str], shaky: Sequence[int], likely: set[int]
    ) -> Iterator[tuple[int, int, Meaning]]:
        """A name takes in the shaky words, and most likely begins where one is `likely`."""
        first, last = shaky[0], shaky[-1] + 1
        openings = [n for n in range(first) if n in likely and words[n] not in _BETWEEN]
        probes = [(first, last), *_runs(shaky)]
        probes += [(n, end) for n in openings[:-3:-1] for end in (last, last + 2)]
        probes.append((first, last + 2))
        texts = list(dict.fromkeys(" ".join(words[start:end]) for start, end in probes))
        spans = [
            (start, end)
            for start in sorted({*openings, *range(max(first - 2, 0), last)})
            for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1)
            if any(start <= n < end for n in shaky)
        ]
        said = [" ".join(words[start:end]) for start, end in spans]
        for span, meaning in self._vocabulary.misspelt(texts[:MOST_PROBES], said):
            yield *spans[span], meaning

    def _unlisted_names(
        self, words: list[str], shaky: Sequence[int], asked: str | None
    ) -> Iterator[tuple[int, int, Meaning]]:
        """So that the guide can say what it lacks, and not answer some other question."""
        following = _following(words, self._unlisted)
        following[0] = set(_NAMES & {asked})
        for start, slots in enumerate(following[:-1]):
            for end in (n + 1 for n in shaky if start <= n < start + LONGEST_NAME):
                cost = UNLISTED + UNLISTED_PER_WORD * (end - start)
                name = " ".join(words[start:end]).title()
                if words[end : end + 1] == ["in"] and "title" in slots:
                    yield start, end, Meaning(cost - UNLISTED / 2, (("actor", name),))
                yield from ((start, end, Meaning(cost, ((slot, name),))) for slot in sorted(slots))


def _build(parse: Parse) -> tuple[frozenset[str], dict[str, str | None]]:
    return parse.cues, {s: None if s in _NAMES else value for s, value in parse.slots.items()}


def _slots_by_phrase(table: dict[str, list[str]]) -> dict[str, set[str]]:
    slots: dict[str, set[str]] = {}
    for slot, templates in table.items():
        for phrase in grammar.phrases(templates):
            slots.setdefault(phrase, set()).add(slot)
    return slots


def _following(words: Sequence[str], table: dict[str, set[str]]) -> list[set[str]]:
    """For each place between words, the slots that the words before it lead to."""
    slots: list[set[str]] = [set()]
    for end, word in enumerate(words, 1):
        endings = (" ".join(words[start:end]) for start in range(max(end - 3, 0), end))
        led_to = {slot for ending in endings for slot in table.get(ending, ())}
        slots.append(slots[-1] | led_to if word in _BETWEEN else led_to)
    return slots


def _placed(meaning: Meaning, expected: set[str], words: Sequence[str], end: int) -> Meaning:
    """The meaning, with the cost of standing where it does."""
    slot, value = meaning.fills[0] if meaning.fills else ("", "")
    if slot in expected:
        return meaning._replace(cost=meaning.cost + AT_CLOCK * (slot == "clock"))
    if slot in _NAMES:
        return meaning._replace(cost=meaning.cost + UNEXPECTED + DOUBTFUL * meaning.doubtful)
    if slot == "clock" and ":" in value and "channel" in expected and "title" not in expected:
        return meaning._replace(cost=meaning.cost + UNEXPECTED)  # "On 205" is a channel's number.
    if value.endswith(":00?") and {"am", "pm", "p", "oclock", "clock", "oh"}.isdisjoint(
        words[end - 1 : end + 1]
    ):
        return meaning._replace(cost=meaning.cost + DOUBTFUL)
    return meaning


def _runs(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        members = [place for _, place in run]
        yield members[0], members[-1] + 1


def _cheapest(edges: list[list[_Edge]]) -> list[Parse]:
    """A beam search from left to right, in which no slot is filled twice."""
    arriving: list[list[Parse]] = [[Parse(0.0, {}, frozenset(), ())], *([] for _ in edges)]
    for start, leaving in enumerate(edges):
        for cost, slots, cues, shaky in _pruned(arriving[start]):
            for end, (price, fills, _), unexplained in leaving:
                filled, cued = slots, cues
                if fills and fills[0][0] == "intention":
                    cued = cues | {fills[0][1]}
                elif fills:
                    if any(slots.get(slot, value) != value for slot, value in fills):
                        continue
                    filled = slots | dict(fills)
                arriving[end].append(Parse(cost + price, filled, cued, shaky + unexplained))
    return _pruned(
        [
            parse._replace(cost=parse.cost + NO_SUBJECT)
            if parse.cues & _NEED_SUBJECT
            and not parse.slots.keys() & SUBJECTS
            and (parse.slots or parse.shaky)
            else parse
            for parse in arriving[-1]
        ]
    )


def _pruned(parses: list[Parse]) -> list[Parse]:
    parses.sort(key=lambda parse: parse.cost)
    kept: list[Parse] = []
    for parse in parses:
        if parse.cost > parses[0].cost + MARGIN or len(kept) == BEAM:
            break
        if not any(parse.slots == other.slots and parse.cues == other.cues for other in kept):
            kept.append(parse)
    return kept
