"""Fitted Q iteration for the network. Only the actions that the rules allowed are backed up."""

from itertools import pairwise

import numpy as np

from voicedialer.policy.interface import Experience
from voicedialer.policy.network import VALUE_SCALE, Matrix, Network, activations, inputs

HIDDEN = (64, 48)
BATCH = 512
STEPS_A_SWEEP = 400
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.02


def _gradients(layers: list[Matrix], x: Matrix, taken: np.ndarray, targets: Matrix) -> list[Matrix]:
    *fed, q = activations(layers, x)
    rows = np.arange(len(x))
    error = np.zeros_like(q)
    error[rows, taken] = (q[rows, taken] - targets) / len(x)
    gradients = []
    for layer, given in zip(layers[::-1], fed[::-1], strict=True):
        gradients.append(np.vstack([given.T @ error, error.sum(axis=0)]))
        error = (error @ layer[:-1].T) * (given > 0)
    return gradients[::-1]


def fit(experience: Experience, sweeps: int, rng: np.random.Generator) -> Network:
    x = inputs(experience.states)
    sizes = pairwise((x.shape[1], *HIDDEN, len(experience.actions)))
    layers = [rng.normal(0, a**-0.5, (a + 1, b)).astype(np.float32) for a, b in sizes]
    layers[-1] *= 0
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for sweep in range(sweeps):
        best = np.where(experience.allowed, activations(layers, x)[-1], -np.inf).max(axis=1)
        targets = experience.rewards / VALUE_SCALE + np.roll(best, -1) * ~experience.ends
        pace = LEARNING_RATE * min(1.0, 1.5 * (1 - sweep / sweeps))
        for batch in rng.integers(len(x), size=(STEPS_A_SWEEP, BATCH)):
            gradients = _gradients(layers, x[batch], experience.taken[batch], targets[batch])
            for layer, g, mean, square in zip(layers, gradients, means, squares, strict=True):
                mean += 0.1 * (g - mean)  # AdamW
                square += 0.01 * (g * g - square)
                layer -= pace * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * layer)
    stored = [layer.astype(float).round(4).tolist() for layer in layers]
    return Network(features=experience.features, actions=experience.actions, layers=stored)
