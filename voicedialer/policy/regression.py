"""Fit the network to the returns of rollouts, in which each allowed action was tried in turn."""

from itertools import pairwise

import numpy as np

from voicedialer.policy.interface import Floats
from voicedialer.policy.network import VALUE_SCALE, Matrix, Network, activations, inputs

HIDDEN = (48, 32)
BATCH = 512
STEPS = 6_000
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
LEVEL = 0.02
"""The weight of an error that all of a state's actions share. It changes no choice, and it holds
nearly all the noise: how hard this caller happens to be."""


def _gradients(layers: list[Matrix], x: Matrix, returns: Matrix) -> list[Matrix]:
    *fed, q = activations(layers, x)
    tried = ~np.isnan(returns)
    error = np.where(tried, q - returns, 0)
    shared = error.sum(axis=1, keepdims=True) / tried.sum(axis=1, keepdims=True, dtype=np.float32)
    error = (error - (1 - LEVEL) * shared * tried) / len(x)
    gradients = []
    for layer, given in zip(layers[::-1], fed[::-1], strict=True):
        gradients.append(np.vstack([given.T @ error, error.sum(axis=0)]))
        error = (error @ layer[:-1].T) * (given > 0)
    return gradients[::-1]


def fit(
    features: tuple[str, ...],
    actions: tuple[str, ...],
    states: Floats,
    returns: Floats,
    rng: np.random.Generator,
) -> Network:
    """`returns` is states by actions, with NaN for an action that was not allowed."""
    x, targets = inputs(states), (returns / VALUE_SCALE).astype(np.float32)
    sizes = pairwise((x.shape[1], *HIDDEN, len(actions)))
    layers = [rng.normal(0, a**-0.5, (a + 1, b)).astype(np.float32) for a, b in sizes]
    layers[-1] *= 0
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(STEPS):
        batch, pace = rng.integers(len(x), size=BATCH), LEARNING_RATE * (1 - step / STEPS)
        gradients = _gradients(layers, x[batch], targets[batch])
        for layer, g, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (g - mean)  # AdamW
            square += 0.01 * (g * g - square)
            layer -= pace * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * layer)
    stored = [layer.astype(float).round(4).tolist() for layer in layers]
    return Network(features=features, actions=actions, layers=stored)
