"""A small neural network from features to the value of each action."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import FiniteFloat, model_validator

from voicedialer.section import Section

Matrix = NDArray[np.float32]

VALUE_SCALE = 20.0
_SUREST = 1e-4


def inputs(states: NDArray[np.floating]) -> Matrix:
    """Each feature as it is and as log odds, which tell .99 from .999."""
    p = states.clip(_SUREST, 1 - _SUREST)
    return np.concatenate([np.log1p(states), np.log(p / (1 - p)) / 6], axis=-1, dtype=np.float32)


def activations(layers: Sequence[Matrix], x: Matrix) -> list[Matrix]:
    """What goes into each layer, and then the output. A layer's last row is its bias."""
    result = [x]
    for layer in layers:
        y = result[-1] @ layer[:-1] + layer[-1]
        result.append(y if layer is layers[-1] else np.maximum(y, 0))
    return result


class Network(Section):
    kind: Literal["network"] = "network"
    features: tuple[str, ...]
    actions: tuple[str, ...]
    layers: list[list[list[FiniteFloat]]]

    @model_validator(mode="after")
    def _is_connected(self) -> Self:
        width = 2 * len(self.features)
        for layer in self.layers:
            if len(layer) != width + 1 or len(set(map(len, layer))) != 1:
                raise ValueError("its layers do not match its features or each other")
            width = len(layer[0])
        if width != len(self.actions):
            raise ValueError("its last layer does not match its actions")
        return self

    def values(self, features: Mapping[str, float], allowed: Sequence[str]) -> dict[str, float]:
        x = inputs(np.array([features[name] for name in self.features]))
        q = activations(self.matrices, x)[-1].tolist()
        return {action: VALUE_SCALE * q[self.actions.index(action)] for action in allowed}

    @cached_property
    def matrices(self) -> list[Matrix]:
        return [np.array(layer, np.float32) for layer in self.layers]
