"""From an N-best list to the tracker's evidence."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from voicedialer.guide.catalogue import SUBJECTS
from voicedialer.guide.numerals import in_words
from voicedialer.guide.parsing import Parse, Parser
from voicedialer.guide.summary import INTENTION
from voicedialer.guide.times import settled
from voicedialer.guide.tracker import Evidence, Question
from voicedialer.language import grammar
from voicedialer.turns import Heard, Source

MOST_HYPOTHESES = 8
MOST_WORDS = 60
MARGIN = 9.0
"""A hypothesis further behind the best than this, in nats, is not read."""
SHARPNESS = 4.0
"""How much a parse's cost counts against the other parses of the same words."""
CONFIDENCE = 3.0
"""How much a hypothesis's score counts against the other hypotheses."""
WORDLESS = 10.0
"""The cost of reading a turn as a sound without words, beside the costs of parses."""
PER_NAME = 2.0
"""Words seldom spell a name from the listings by chance."""
PER_WORD = 0.7
"""So that a hypothesis is not preferred just for having less to explain."""
PER_LETTER = 0.2
"""In its place for Moonshine, whose scores fall with each token and so favour short names."""
FAINTEST = 0.01

REQUEST, ANSWER, UNCLEAR = "request", "answer", "unclear"
_MAKE_A_SEARCH = {"when": SUBJECTS, "more": ("day", "time")}
"""With these slots the intention is a plain search, so the two must not compete."""


class _Act(NamedTuple):
    kind: str
    slots: dict[str, str]


class Understood(NamedTuple):
    kind: str
    """The likeliest: a command, a whole request, an answer to the question, or unclear."""
    evidence: Evidence


def commands() -> dict[str, str]:
    """The meaning of each phrase that is a whole turn."""
    common = grammar.meanings(grammar.load("common")["commands"])
    # These cancel a reminder, where the dialer would hang up.
    common = {phrase: kind for phrase, kind in common.items() if not phrase.startswith("cancel")}
    return common | grammar.meanings(grammar.load("guide")["commands"])


class Understander:
    def __init__(self, parser: Parser, intentions: Sequence[str]) -> None:
        self._parser = parser
        self._intentions = intentions
        self._commands = commands()
        self._fresh = set(grammar.phrases(grammar.load("guide")["fresh"]))
        courtesy = grammar.load("common")["courtesy"]
        openers, closers = (_any_of(grammar.phrases(courtesy[k])) for k in ("openers", "closers"))
        self._courtesy = re.compile(rf"^(?:(?:{openers}) )+|(?: (?:{closers}))$")
        answers = (phrase for phrase, kind in self._commands.items() if kind in ("yes", "no"))
        self._yes_or_no = re.compile(rf"({_any_of(answers)}) (.*)")

    def understand(self, heard: Heard, question: Question) -> Understood:
        hypotheses = sorted(heard.hypotheses, key=lambda h: -h.score)[:MOST_HYPOTHESES]
        readings = [
            (score, list(self._read(in_words(hypothesis.text), question, heard.source)))
            for hypothesis in hypotheses
            if (score := hypothesis.score - hypotheses[0].score) > -MARGIN
        ]
        # Words that make a plain request are likelier to be what was said.
        weights = _normalised([CONFIDENCE * (score - acts[0][0]) for score, acts in readings])
        kinds: dict[str, float] = defaultdict(float)
        informed: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for weight, (_, acts) in zip(weights, readings, strict=True):
            shares = _normalised([-SHARPNESS * cost for cost, _ in acts])
            for share, (_, act) in zip(shares, acts, strict=True):
                kinds[act.kind] += weight * share
                for slot, value in act.slots.items():
                    informed[slot][value] += weight * share
        plain = {
            slot: {value: min(p, 1.0) for value, p in values.items() if p >= FAINTEST}
            for slot, values in informed.items()
            if max(values.values()) >= FAINTEST
        }
        kind = max(kinds, key=kinds.__getitem__)
        yes, no, waived = (min(kinds[answer], 1.0) for answer in ("yes", "no", "waive"))
        return Understood(kind, Evidence(plain, {}, yes, no, waived))

    def _read(self, text: str, question: Question, source: Source) -> Iterator[tuple[float, _Act]]:
        if not text:
            yield WORDLESS, _Act(UNCLEAR, {})
            return
        bare = self._courtesy.sub("", text)
        if command := self._commands.get(text) or self._commands.get(bare):
            yield -PER_NAME, _Act(command, {})
            return
        prefix = self._yes_or_no.fullmatch(bare) if question.value else None
        words = (prefix[2] if prefix else text).split()[:MOST_WORDS]
        asked = question.slot if question.slot != INTENTION else None
        by_letter = source == "moonshine"
        credit = PER_LETTER * sum(map(len, words)) if by_letter else PER_WORD * len(words)
        for parse in self._parser.parse(words, asked):
            act = self._act(parse, words, answering=asked is not None)
            names = 0 if parse.shaky else len(parse.slots.keys() & {"channel", *SUBJECTS})
            cost = parse.cost - PER_NAME * names - credit
            yield cost, act._replace(kind=self._commands[prefix[1]]) if prefix else act

    def _act(self, parse: Parse, words: Sequence[str], *, answering: bool) -> _Act:
        slots = dict(parse.slots)
        if time := settled(slots.pop("clock", None), slots.pop("part", None)):
            slots["time"] = time
        intention = next((name for name in self._intentions if name in parse.cues), None)
        if intention is None and (answering or not slots):
            return _Act(ANSWER if slots else UNCLEAR, slots)
        if intention is None:
            fragment = slots.keys() <= {"day", "time"} and self._fresh.isdisjoint(words)
            intention = "follow_up" if fragment or words[0] in ("and", "or") else "find"
        elif slots.keys() & _MAKE_A_SEARCH.get(intention, ()):
            intention = "find"
        elif intention == "forget_all" and slots:
            intention = "forget"
        elif intention in ("forget", "remind") and not slots and parse.shaky:
            return _Act(UNCLEAR, {})  # The unknown words may name another programme than the last.
        elif intention == "find" and not slots and len(parse.shaky) * 2 >= len(words):
            return _Act(UNCLEAR, {})
        return _Act(REQUEST, slots | {INTENTION: intention})


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(sorted(phrases, key=len, reverse=True))


def _normalised(scores: Sequence[float]) -> list[float]:
    odds = [math.exp(score - max(scores)) for score in scores]
    return [each / sum(odds) for each in odds]
