"""A wide beam for the transcripts that fit the patterns, beside a narrow one for any words.

The margins keep the beam narrow for clear speech, so the time is spent on the hard utterances.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voicedialer.speech.moonshine.model import Model, Scores, Tokens, Tree
from voicedialer.speech.moonshine.patterns import Follower
from voicedialer.speech.moonshine.shape import END

FREE_WIDTH = 2
# All in nats.
MOST_RISE = 2.0
"""How much one token can add to a path's outlook, as a rule."""
BEAM_MARGIN = 11.0
"""Behind the best of the beam."""
FITTING_MARGIN = 8.0
"""Behind the best finished transcript that fits."""
FREE_MARGIN = 17.0
"""Behind the best finished transcript of all."""
MANY_TOKENS, FEW_TOKENS = (200, -13.0), (8, -7.0)
"""How many next tokens are tried, and down to what log probability: many where the phrases' sequels
can't be listed, and few where they can."""


class Path(NamedTuple):
    promise: float
    """The score, with a guess at what its pattern will add."""
    score: float
    tokens: Tokens
    text: str


def extended(text: str, piece: str) -> str:
    return text + (piece.lstrip() if not text or text.endswith(" ") else piece)


def _likeliest(row: Scores, count: int, lowest: float) -> list[int]:
    tokens = np.flatnonzero(row > lowest)
    return list(tokens[np.argsort(-row[tokens])[:count]].tolist())


class Search:
    def __init__(self, model: Model, tree: Tree, follower: Follower, breadth: int) -> None:
        self._model, self._tree, self._follower, self._breadth = model, tree, follower, breadth
        self._scores: dict[str, float] = {}
        self._finished: dict[str, Path] = {}
        self._bar = -np.inf

    def run(self, longest: int) -> dict[str, Path]:
        """The best path of each finished transcript. The empty one is always among them."""
        fitting = free = [Path(0.0, 0.0, (), "")]
        for _ in range(longest):
            rows = self._tree.after([path.tokens for path in (*fitting, *free)])
            free = self._advance(free, rows[len(fitting) :])
            fitting = self._advance_fitting(fitting, rows[: len(fitting)])
            if not (fitting or free):
                break
        silence = float(self._tree.after([()])[0][END])
        return self._finished | {"": Path(silence, silence, (END,), "")}

    def _advance_fitting(self, paths: list[Path], rows: list[Scores]) -> list[Path]:
        for path, row in zip(paths, rows, strict=True):
            self._finish(path, row, is_free=False)
        children: dict[str, Path] = {}
        kept: list[float] = []  # The best promises so far, as a heap.
        lowest = self._bar
        for path, row in zip(paths, rows, strict=True):
            for token, gain in self._candidates(path, row):
                if path.promise + gain + MOST_RISE < lowest:
                    break
                text, score = extended(path.text, self._model.pieces[token]), path.score + gain
                # A mark adds nothing to the text, but "I'm" and "7.30" can't be reached without.
                key = text + "'" * (text == path.text)
                if score <= self._scores.get(key, -np.inf) or not text:
                    continue
                self._scores[key] = score
                outlook = self._follower.outlook(text)
                if outlook is not None and score + outlook > lowest:
                    children[key] = Path(score + outlook, score, (*path.tokens, token), text)
                    heapq.heappush(kept, score + outlook)
                    lowest = max(lowest, score + outlook - BEAM_MARGIN)
                    if len(kept) > self._breadth:
                        lowest = max(lowest, heapq.heappop(kept))
        return sorted((path for path in children.values() if path.promise >= lowest), reverse=True)

    def _candidates(self, path: Path, row: Scores) -> Iterator[tuple[int, float]]:
        """The next tokens that are worth trying, best first, with their log probabilities."""
        sequels = self._follower.sequels(path.text)
        tokens = _likeliest(row, *(MANY_TOKENS if sequels is None else FEW_TOKENS))
        starts = {sequel[:n] for sequel in sequels or () for n in range(1, len(sequel) + 1)}
        tokens += [token for start in starts for token in self._model.spelling.get(start, ())]
        return iter(sorted(zip(tokens, row[tokens].tolist(), strict=True), key=lambda t: -t[1]))

    def _advance(self, free: list[Path], rows: list[Scores]) -> list[Path]:
        children = []
        for path, row in zip(free, rows, strict=True):
            likeliest = _likeliest(row, FREE_WIDTH + 1, -FREE_MARGIN)
            if END in likeliest:
                self._finish(path, row, is_free=True)
            for token in likeliest:
                if (piece := self._model.pieces[token]) != "#":
                    score = path.score + float(row[token])
                    children.append(
                        Path(score, score, (*path.tokens, token), extended(path.text, piece))
                    )
        best = max((path.score for path in self._finished.values()), default=-np.inf)
        return [path for path in heapq.nlargest(FREE_WIDTH, children) if path.score > best - 1]

    def _finish(self, path: Path, row: Scores, *, is_free: bool) -> None:
        text, score = path.text.rstrip(), path.score + float(row[END])
        bonus = max((place.bonus for place in self._follower.readings(text)), default=None)
        is_better = text not in self._finished or self._finished[text].score < score
        if text and is_better and (is_free or bonus is not None):
            promise = score + (bonus or 0)
            self._finished[text] = Path(promise, score, (*path.tokens, END), text)
            self._bar = max(self._bar, promise - (FREE_MARGIN if bonus is None else FITTING_MARGIN))
