"""From the names in an N-best list to a likelihood ratio for each listing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from nicknames import NickNamer
from numpy.typing import NDArray

from voicedialer.language.calibration import Weights
from voicedialer.language.matching import Indices
from voicedialer.language.names import Names

Floats = NDArray[np.float64]

TERMS = ("base", "exact", "length", "letters", "sounds", "share", "total")

# Log weights of the ways in which a name may be said other than as it is listed.
NICKNAME = -2.5
FORMAL_NAME = -3.5
SURNAME_FIRST = -3.0

SEARCHED = 3
"""So many hypotheses have their near misses looked for. All are looked up exactly."""
NEAREST = 24
LONGEST_NAME = 24
"""In letters. A longer match is no surer."""
NEGLIGIBLE = 1e-6
"""A form this far below the best one is left with the listings that were not heard of."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """How much likelier what was heard is if a listing is wanted than if nobody listed is."""

    rows: Indices
    """Sorted."""
    log_ratios: Floats
    rest: float
    """The log ratio of every other listing."""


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
    """Texts by forms by TERMS."""
    offsets: Floats
    """For each text."""

    def ratios(self, weights: Weights) -> Floats:
        vector = np.array([getattr(weights, term) for term in TERMS])
        return np.asarray(np.exp(self.terms @ vector + self.offsets[:, None]).sum(axis=0))


_nicknames = cache(NickNamer)


def other_ways(said: Said) -> Iterator[Said]:
    """The names that a caller who said this may have meant."""
    given, _, surname = said.text.partition(" ")
    for names, weight in (
        (_nicknames().canonicals_of(given), NICKNAME),
        (_nicknames().nicknames_of(given), FORMAL_NAME),
    ):
        yield from (Said(f"{name} {surname}".strip(), said.share, weight) for name in sorted(names))
    words = said.text.split()
    for cut in range(1, min(len(words), 5)):
        yield Said(" ".join(words[cut:] + words[:cut]), said.share, SURNAME_FIRST)


def compare(names: Names, heard: Sequence[Said], total: float, *, spelt: bool) -> Comparison:
    """`heard` is best first."""
    listed = names.find(heard[0].text) is not None
    others = [] if spelt else [way for said in heard for way in other_ways(said)]
    guesses = [] if spelt or listed else sorted(other_ways(heard[0]), key=lambda way: -way.weight)
    guesses = [
        *guesses[:SEARCHED],
        *(way for way in guesses[SEARCHED:] if way.weight == SURNAME_FIRST),
    ]
    known = [way for way in others if names.find(way.text) is not None]
    texts = list(dict.fromkeys([*heard, *guesses, *known]))
    unlisted = [said for said in heard[1:SEARCHED] if names.find(said.text) is None]
    near = [names.matcher.near(said.text, NEAREST) for said in (heard[0], *unlisted, *guesses)]
    exact = [form for said in texts if (form := names.find(said.text)) is not None]
    forms = np.unique(np.concatenate([*near, np.array(exact, np.intp)]))
    letters, sounds = names.matcher.distances([said.text for said in texts], forms)
    if spelt:  # A caller may stop spelling once the name seems plain.
        begun = np.array([[names.texts[f].startswith(s.text) for f in forms] for s in texts], bool)
        begun &= np.array([[len(said.text) >= 3] for said in texts])
        letters, sounds = (np.where(begun, np.minimum(e, 1), e) for e in (letters, sounds))
    lengths = [[min(len(said.text.replace(" ", "")), LONGEST_NAME)] for said in texts]
    terms = (1.0, letters == 0, lengths, letters, sounds, [[said.share] for said in texts], total)
    offsets = np.array([said.weight for said in texts])
    return Comparison(forms, np.stack(np.broadcast_arrays(*terms), axis=-1), offsets)


def spread(names: Names, forms: Indices, ratios: Floats, floor: float) -> Evidence:
    """Each listing gets the ratio of its best form."""
    worthwhile = ratios > max(np.exp(floor), NEGLIGIBLE * ratios.max(initial=0))
    owners, rows, weights = names.listings(forms[worthwhile])
    rows, where = np.unique(rows, return_inverse=True)
    best = np.zeros(len(rows))
    np.maximum.at(best, where, ratios[worthwhile][owners] * weights)
    return Evidence(rows, np.log(best + np.exp(floor)), floor)
