"""A beam search that keeps the transcripts that fit the patterns, and a few that need not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from voicedialer.speech.moonshine.model import Tokens, Tree
from voicedialer.speech.moonshine.patterns import Follower
from voicedialer.speech.moonshine.shape import END

FITTING_WIDTH = 16
FREE_WIDTH = 2
FITTING_MARGIN = 11.0
"""How many nats behind the best transcript one that fits may fall. Rare names start far behind."""
FREE_MARGIN = 3.0
TRIED = 600
"""How many of the best continuations are checked against the patterns at each step."""


class Path(NamedTuple):
    score: float
    tokens: Tokens
    text: str


def extended(text: str, piece: str) -> str:
    return text + (piece.lstrip() if not text or text.endswith(" ") else piece)


def search(tree: Tree, pieces: Sequence[str], follower: Follower, longest: int) -> dict[str, Path]:
    """The best path of each finished transcript. The empty one is always among them."""
    live = [Path(0.0, (), "")]
    finished = {"": Path(float(tree.after([()])[0][END]), (END,), "")}
    best_words = -np.inf
    for _ in range(longest):
        kept: dict[str, Path] = {}
        free = fitting = 0
        best = best_words
        for score, path, token in _continuations(tree, live, best_words):
            if (token == END and not path.text) or (pieces[token] == "#" and token != END):
                continue
            best = max(best, score)
            if score < best - FITTING_MARGIN or fitting == FITTING_WIDTH:
                break
            is_free = free < FREE_WIDTH and score > best - FREE_MARGIN
            if token == END:
                text = path.text.rstrip()
                is_new = text not in finished or finished[text].score < score
                if is_new and (is_free or follower.readings(text)):
                    finished[text] = Path(score, (*path.tokens, END), text)
                    best_words = max(best_words, score)
                    free += is_free
            elif (text := extended(path.text, pieces[token])) not in kept:
                fits = follower.can_begin(text)
                if is_free or fits:
                    kept[text] = Path(score, (*path.tokens, token), text)
                    free += is_free
                    fitting += fits
        if not (live := list(kept.values())):
            break
    return finished


def _continuations(
    tree: Tree, live: list[Path], best_finished: float
) -> Iterator[tuple[float, Path, int]]:
    """Each path with each next token that is within the margin, best first."""
    following = tree.after([path.tokens for path in live])
    # END is left out of the reckoning, so that words are tried even if silence is likelier.
    best = max(path.score + row[END + 1 :].max() for path, row in zip(live, following, strict=True))
    lowest = max(best, best_finished) - FITTING_MARGIN
    tokens = [np.flatnonzero(r > lowest - p.score) for p, r in zip(live, following, strict=True)]
    owners = np.repeat(np.arange(len(live)), [len(some) for some in tokens])
    scores = np.concatenate(
        [p.score + r[t] for p, r, t in zip(live, following, tokens, strict=True)]
    )
    order = np.argsort(-scores)[:TRIED]
    paths = (live[owner] for owner in owners[order].tolist())
    return zip(scores[order].tolist(), paths, np.concatenate(tokens)[order].tolist(), strict=True)
