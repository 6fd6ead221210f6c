"""A Gibbs policy over binary features, trained by episodic natural actor-critic.

Peters and Schaal (2008) give the algorithm; equation 5 of Koo et al. (2015) is the policy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
Numbers = NDArray[np.float64]
Features = NDArray[np.intp]
"""A state: for each action, a row that lists the indices of its features that are on. An index
may stand more than once. Short rows end in PADDING, and a row of nothing else is not allowed."""

PADDING = -1


class Episode(NamedTuple):
    states: Sequence[Features]
    actions: Sequence[int]
    reward: float


class GibbsPolicy:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._padded = np.append(weights, 0.0)

    def probabilities(self, states: Features) -> Numbers:
        """Equation 5, for one state or a stack of them."""
        scores = self._padded[states].sum(axis=-1)
        scores[states[..., 0] == PADDING] = -np.inf
        odds: Numbers = np.exp(scores - scores.max(axis=-1, keepdims=True))
        odds /= odds.sum(axis=-1, keepdims=True)
        return odds

    def natural_gradient(self, episodes: Sequence[Episode], ridge: float) -> Weights:
        """The w for which w·Σ∇log π plus a constant best predicts each episode's reward.

        A batch visits few of the features, so `ridge` holds the rest of w near zero.
        """
        scores = self._summed_scores(episodes)
        scores -= scores.mean(axis=0)  # Centring solves for the constant.
        rewards = np.array([episode.reward for episode in episodes])
        seen = np.flatnonzero(scores.any(axis=0))
        scores = scores[:, seen]
        fisher = scores.T @ scores + ridge * np.eye(len(seen))
        gradient = np.zeros_like(self.weights)
        gradient[seen] = np.linalg.solve(fisher, scores.T @ rewards)
        return gradient

    def improved(self, episodes: Sequence[Episode], step: float, ridge: float) -> "GibbsPolicy":
        return GibbsPolicy(self.weights + step * self.natural_gradient(episodes, ridge))

    def _summed_scores(self, episodes: Sequence[Episode]) -> Numbers:
        """Σ∇log π of each episode: the features of the actions taken, less those expected."""
        states = np.array([state for episode in episodes for state in episode.states])
        actions = [action for episode in episodes for action in episode.actions]
        owners = np.repeat(range(len(episodes)), [len(episode.actions) for episode in episodes])
        surprise = -self.probabilities(states)
        surprise[range(len(actions)), actions] += 1
        turn, action, _ = on = np.nonzero(states != PADDING)
        size = len(self.weights)
        cells = owners[turn] * size + states[on]
        sums = np.bincount(cells, surprise[turn, action], len(episodes) * size)
        return sums.reshape(-1, size).astype(np.float64, copy=False)
