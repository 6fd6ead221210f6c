"""From the names in an N-best list to a likelihood ratio for each listing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voicedialer.dialer.understanding.calibration import Weights
from voicedialer.dialer.understanding.names import NameIndex
from voicedialer.dialer.understanding.short_forms import is_a_short_form, nicknames
from voicedialer.language.matching import Counts, Indices, edits, gaps
from voicedialer.language.sounds import manner_key

Floats = NDArray[np.float64]

_DISTANCES = ("letters", "sounds", "manners", "letter_gaps", "sound_gaps")
TERMS = ("base", "exact", "partial", "length", *_DISTANCES, "consensus", "share", "rank", "total")

# Log weights of the ways in which a name may be said other than as it is listed.
NICKNAME = -2.5
FORMAL_NAME = -3.5
SURNAME_FIRST = -3.0
AMONG_OTHER_WORDS = -2.0
_GUESSED = {NICKNAME: 6, SURNAME_FIRST: 2, AMONG_OTHER_WORDS: 4}
"""How many ways of each kind have their near misses looked for."""

SEARCHED = 3
"""So many hypotheses have their near misses looked for. All are looked up exactly."""
NEAREST = 24
SHORTEST_SPELLING = 3
LONGEST_NAME = 24
"""A match of more letters than this is no surer."""
NEGLIGIBLE = 1e-6
"""A form this far below the best one is left with the listings that were not heard of."""


@dataclass(frozen=True, eq=False)
class CalleeEvidence:
    """How much likelier what was heard is if a listing is wanted than if nobody listed is."""

    rows: Indices
    """The listings that what was heard resembles, sorted."""
    log_ratios: Floats
    rest: float
    """The log ratio of every other listing."""

    def or_else(self, other: "CalleeEvidence") -> "CalleeEvidence":
        """Give each listing the higher of its two ratios."""
        rows = np.union1d(self.rows, other.rows)
        log_ratios = np.full(len(rows), self.rest)
        for each in (self, other):
            np.maximum.at(log_ratios, rows.searchsorted(each.rows), each.log_ratios)
        return CalleeEvidence(rows, log_ratios, self.rest)


class Said(NamedTuple):
    text: str
    share: float
    """The log of its share of the N-best list."""
    weight: float = 0.0


@dataclass(frozen=True, eq=False)
class Comparison:
    """What was said against the forms that are near it: all that the calibration weighs."""

    forms: Indices
    terms: Floats
    """A table of texts by forms by TERMS."""
    offsets: Floats
    """Each text's log weight as a way to say a name."""

    def ratios(self, weights: Weights) -> Floats:
        vector = np.array([getattr(weights, term) for term in TERMS])
        # The best text counts, not their sum: a list of ten spellings is one sound.
        return np.asarray(np.exp((self.terms @ vector + self.offsets[:, None]).max(axis=0)))


def _renamed(said: Said, *, strictly: bool = False) -> Iterator[Said]:
    given, _, surname = said.text.partition(" ")
    for names, weight in (
        (nicknames().canonicals_of(given), NICKNAME),
        (nicknames().nicknames_of(given), FORMAL_NAME),
    ):
        kept = (name for name in sorted(names) if not strictly or is_a_short_form(given, name))
        texts = (f"{name} {surname}".strip() for name in kept)
        yield from (Said(text, said.share, said.weight + weight) for text in texts)


def same_names(said: Said, *, strictly: bool = True) -> Iterator[Said]:
    """Yield the names that are this one with a nickname undone, or with the surname put last."""
    yield from _renamed(said, strictly=strictly)
    words = said.text.split()
    for cut in range(1, min(len(words), 5)):
        yield (turned := Said(" ".join(words[cut:] + words[:cut]), said.share, SURNAME_FIRST))
        yield from _renamed(turned, strictly=strictly)


def other_ways(said: Said) -> Iterator[Said]:
    """Yield the names that a caller who said this may have meant."""
    yield from same_names(said, strictly=False)
    words = said.text.split()
    if len(words) > 2:
        yield from (Said(" ".join(pair), said.share, AMONG_OTHER_WORDS) for pair in pairwise(words))


def _searched(names: NameIndex, heard: Sequence[Said], *, spelt: bool) -> list[Said]:
    """The texts whose near misses are worth looking for."""
    unlisted = [said for said in heard[1:SEARCHED] if names.find(said.text) is None]
    if spelt or (" " in heard[0].text and names.find(heard[0].text) is not None):
        return [heard[0], *unlisted]
    ways = list(other_ways(heard[0]))
    likeliest = [[way for way in ways if way.weight == w][:n] for w, n in _GUESSED.items()]
    return [heard[0], *unlisted, *chain(*likeliest)]


def _distances(names: NameIndex, texts: list[str], forms: Indices, *, spelt: bool) -> list[Counts]:
    """Return each of _DISTANCES as a table of texts by forms."""
    letters, sounds = names.matcher.side_by_side(texts, forms)
    manners = ([manner_key(each) for each in side] for side in sounds)
    distances = [edits(*letters), edits(*sounds), edits(*manners), gaps(*letters), gaps(*sounds)]
    if not spelt:
        return distances
    # A caller may stop spelling once the name seems plain.
    begun = np.array([[names.texts[f].startswith(text) for f in forms] for text in texts], bool)
    begun &= np.array([[len(text) >= SHORTEST_SPELLING] for text in texts])
    return [np.where(begun, each.clip(max=1), each) for each in distances]


def compare(names: NameIndex, heard: Sequence[Said], total: float, *, spelt: bool) -> Comparison:
    """`heard` is best first."""
    searched = _searched(names, heard, spelt=spelt)
    others = [] if spelt else [way for said in heard for way in other_ways(said)]
    exact = {
        said: form for said in (*heard, *others) if (form := names.find(said.text)) is not None
    }
    texts = list(dict.fromkeys([*heard, *searched, *exact]))
    near = [names.matcher.near(said.text, NEAREST) for said in searched]
    forms = np.unique(np.concatenate([*near, np.array(list(exact.values()), np.intp)]))
    distances = _distances(names, [said.text for said in texts], forms, spelt=spelt)
    letters, sounds, *_ = distances
    length = min(len(texts[0].text.replace(" ", "")), LONGEST_NAME)
    shares = np.array([[said.share] for said in texts])
    partial = [" " in texts[0].text and " " not in names.texts[form] for form in forms.tolist()]
    rank, listed = np.log1p(-shares), len(set(heard))
    consensus = np.average(sounds[:listed], axis=0, weights=np.exp(-rank[:listed, 0]))
    terms = (1.0, letters == 0, partial, length, *distances, consensus, shares, rank, total)
    offsets = np.array([said.weight for said in texts])
    return Comparison(forms, np.stack(np.broadcast_arrays(*terms), axis=-1), offsets)


def spread(names: NameIndex, forms: Indices, ratios: Floats, floor: float) -> CalleeEvidence:
    """Each listing gets the ratio of its best form."""
    worthwhile = ratios > max(np.exp(floor), NEGLIGIBLE * ratios.max(initial=0))
    owners, rows, weights = names.listings(forms[worthwhile])
    rows, where = np.unique(rows, return_inverse=True)
    best = np.zeros(len(rows))
    np.maximum.at(best, where, ratios[worthwhile][owners] * weights)
    return CalleeEvidence(rows, np.log(best + np.exp(floor)), floor)
