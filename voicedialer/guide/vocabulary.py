"""Every phrase that the guide knows, from its grammar and from the listings' own words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from voicedialer.guide import times
from voicedialer.guide.catalogue import Catalogue
from voicedialer.guide.names import Fit, channel_forms, title_forms, unlabelled
from voicedialer.guide.numerals import in_words
from voicedialer.language import grammar
from voicedialer.language.matching import Matcher

# Costs are in nats, and were set by hand on the development requests of benchmarks/guide.py.
CUE = 0.2
FILLER = 0.7
TIME = 0.5
GENRE = 1.5
GENRE_WITHOUT_CATEGORIES = 2.2
MINUTES = 0.1
"""So that "ITV two ten PM" is at ten."""
NAME = {Fit.WHOLE: 1.0, Fit.SHORT: 1.3, Fit.PART: 3.2}
TITLE = 0.05
"""Where both are expected, BBC News is the channel."""
EVERYDAY_TITLE = 0.8
EMPTY_CHANNEL = 2.3
MISSPELT = 1.0
PER_EDIT = 0.4
PER_SHARE_EDITED = 7.0
MOST_EDITED = 0.42
SHORTLIST = 8
SHORTEST_PART = 3
SHORTEST_MISSPELT = 4


class Meaning(NamedTuple):
    cost: float
    fills: tuple[tuple[str, str], ...] = ()
    """Slots and their values. The intention's is a cue, and a filler has none."""
    doubtful: bool = False
    """A name made of everyday words, such as Today, or only a part of a name."""


Names = Iterable[tuple[str, Fit, str]]
"""A spoken form, how well it fits, and the name that it is a form of."""


class Vocabulary:
    def __init__(self, catalogue: Catalogue, cues: Mapping[str, Sequence[str]]) -> None:
        self._meanings: dict[str, list[Meaning]] = defaultdict(list)
        self.forms: dict[str, set[str]] = defaultdict(set)
        """The phrases worth listening for: the names of each slot, and "everyday"."""
        genre_cost = GENRE if catalogue.by_genre else GENRE_WITHOUT_CATEGORIES
        for phrase, meaning in _grammar(cues, genre_cost):
            self._add(phrase, meaning, "everyday")
        for phrase, value in times.clocks():
            self._add(phrase, Meaning(TIME + MINUTES * (":00" not in value), (("clock", value),)))
        self.everyday = {word for phrase in self.forms["everyday"] for word in phrase.split()}
        self.everyday |= {word for phrase, _ in times.clocks() for word in phrase.split()}
        self._empty = catalogue.channels.keys() - catalogue.by_channel.keys()
        self._add_names("title", _titles(catalogue))
        # Of the channels that share a form, one that has programmes comes first.
        channels = sorted(catalogue.channels, key=self._empty.__contains__)
        names = ((name, alias) for name in channels for alias in catalogue.channels[name])
        self._add_names(
            "channel", ((*form, n) for n, alias in names for form in channel_forms(alias))
        )
        self._add_names("actor", ((in_words(n), Fit.WHOLE, n) for n in catalogue.by_actor))
        known = grammar.meanings(grammar.load("guide")["genres"])
        for genre in catalogue.by_genre:
            if (words := in_words(genre)) and words not in known:
                for form in (words, words + "s"):
                    self._add(form, Meaning(GENRE, (("genre", words),)), "genre")
        self.longest = max(map(len, self._meanings))
        phrases = {phrase for some in self.forms.values() for phrase in some}
        phrases -= {phrase for phrase in self.forms["everyday"] if " " in phrase}
        self._matcher = Matcher(sorted(p for p in phrases if len(p) >= SHORTEST_MISSPELT))
        # The hypotheses of one list garble a name in much the same ways.
        self._near = lru_cache(maxsize=256)(partial(self._matcher.near, limit=SHORTLIST))

    def exact(self, key: str) -> Sequence[Meaning]:
        return self._meanings.get(key, ())

    def misspelt(
        self, probes: Iterable[str], spans: Sequence[str]
    ) -> Iterator[tuple[int, Meaning]]:
        """Of the phrases that are like a probe, those that are like a span, with that span."""
        near = np.unique(np.concatenate([self._near(probe) for probe in probes]))
        keys = [self._matcher.texts[n].replace(" ", "") for n in near.tolist()]
        by_letter, by_sound = self._matcher.distances(spans, near)
        edits = (by_letter + np.minimum(by_sound, by_letter)) / 2
        shares = edits / [len(key) for key in keys]
        costs = MISSPELT + PER_EDIT * edits + PER_SHARE_EDITED * shares
        for span, phrase in zip(*np.nonzero((shares <= MOST_EDITED) & (edits > 0)), strict=True):
            for meaning in self._meanings[keys[phrase]]:
                if meaning.cost < NAME[Fit.PART] and len(spans[span]) >= SHORTEST_MISSPELT:
                    cost = meaning.cost + float(costs[span, phrase])
                    yield int(span), meaning._replace(cost=cost)

    def _add(self, phrase: str, meaning: Meaning, kind: str | None = None) -> None:
        meanings = self._meanings[phrase.replace(" ", "")]
        if meaning not in meanings:
            meanings.append(meaning)
        if kind:
            self.forms[kind].add(phrase)

    def _add_names(self, slot: str, names: Names) -> None:
        """Each form stands for the name that it fits best. One that fits several titles equally
        stands for itself, and the search finds them all."""
        best: dict[str, tuple[Fit, str, str]] = {}
        for form, fit, name in names:
            key, everyday = form.replace(" ", ""), self.everyday.issuperset(form.split())
            if not key or (fit == Fit.PART and (everyday or len(key) < SHORTEST_PART)):
                continue
            if key not in best or fit < best[key][0]:
                best[key] = fit, form, name
            elif slot == "title" and fit == best[key][0] != Fit.WHOLE and name != best[key][2]:
                best[key] = fit, form, form.title()
        for fit, form, name in best.values():
            everyday = self.everyday.issuperset(form.split())
            cost = NAME[fit]
            if slot == "title":
                cost += TITLE + EVERYDAY_TITLE * everyday
            else:
                cost += EMPTY_CHANNEL * (name in self._empty)
                everyday &= " " not in form  # Channel 4 can only be a channel.
            meaning = Meaning(cost, ((slot, name),), everyday or fit == Fit.PART)
            self._add(form, meaning, None if fit == Fit.PART or name != unlabelled(name) else slot)


def _titles(catalogue: Catalogue) -> Names:
    for title in dict.fromkeys(map(unlabelled, catalogue.by_title)):
        yield from ((form, fit, title) for form, fit in title_forms(title))
    yield from ((in_words(title), Fit.WHOLE, title) for title in catalogue.by_title)


def _grammar(cues: Mapping[str, Sequence[str]], genre_cost: float) -> Iterator[tuple[str, Meaning]]:
    guide, courtesy = grammar.load("guide"), grammar.load("common")["courtesy"]
    for phrase in grammar.phrases([*guide["fillers"], *courtesy["openers"], *courtesy["closers"]]):
        yield phrase, Meaning(FILLER)
    tables = [
        ("intention", {name: list(templates) for name, templates in cues.items()}, CUE),
        ("day", guide["days"], TIME),
        ("clock", guide["clocks"], TIME),
        ("part", guide["parts"], TIME),
        ("genre", guide["genres"], genre_cost),
    ]
    for slot, table, cost in tables:
        for phrase, value in grammar.meanings(table).items():
            yield phrase, Meaning(cost, ((slot, value),))
    for phrase, value in grammar.meanings(guide["parts_of_today"]).items():
        yield phrase, Meaning(TIME, (("day", "today"), ("part", value)))
    for phrase, value in times.dates():
        yield phrase, Meaning(TIME, (("day", value),))
