"""What a policy is, and the experience from which one is learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Policy(Protocol):
    def values(self, features: Mapping[str, float], allowed: Sequence[str]) -> dict[str, float]:
        """The value of each allowed action. The highest is taken."""


@dataclass(frozen=True)
class Experience:
    """Whole dialogs, one after another, with one row for each action that was taken."""

    features: tuple[str, ...]
    actions: tuple[str, ...]
    states: Floats
    taken: NDArray[np.intp]
    rewards: Floats
    ends: NDArray[np.bool_]
    """True on a dialog's last row. After any other row, the next one is what followed."""

    def first(self, dialogs: int) -> "Experience":
        rows = int(np.flatnonzero(self.ends)[dialogs - 1]) + 1
        parts = (self.states[:rows], self.taken[:rows], self.rewards[:rows], self.ends[:rows])
        return Experience(self.features, self.actions, *parts)
