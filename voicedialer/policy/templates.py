"""Williams's policy: a value for each action at template points in the space of features."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from voicedialer.policy.interface import Floats
from voicedialer.section import Section


class Templates(Section):
    kind: Literal["templates"] = "templates"
    features: tuple[str, ...]
    actions: tuple[str, ...]
    points: list[list[FiniteFloat]] = Field(min_length=1)
    q: list[list[FiniteFloat]]
    """Points by actions."""

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        widths = {(len(point), len(q)) for point, q in zip(self.points, self.q, strict=True)}
        if widths != {(len(self.features), len(self.actions))}:
            raise ValueError("its table does not match its features and actions")
        return self

    def values(self, features: Mapping[str, float], allowed: Sequence[str]) -> dict[str, float]:
        x = np.array([[features[name]] for name in self.features])
        nearest = self.q[int(distances(self._columns, x).argmin())]
        return {action: nearest[self.actions.index(action)] for action in allowed}

    @cached_property
    def _columns(self) -> Floats:
        return np.array(self.points).T.copy()


def distances(columns: Floats, x: Floats) -> Floats:
    """The appendix's D: the largest difference in any feature, features by points.

    Discrete features are whole numbers, so two that differ are at least the paper's 1 apart.
    """
    return np.asarray(np.abs(columns - x).max(axis=0))
