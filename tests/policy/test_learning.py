"""Both learners, on a game whose answer is known: guess now, or pay 1 to be sure first."""

import numpy as np
import pytest

from voicedialer.policy import estimation, regression
from voicedialer.policy.interface import Experience

ACTIONS = ("ask", "guess")


def random_play(dialogs):
    rng, rows = np.random.default_rng(0), []
    for p in rng.uniform(0.5, 1, dialogs):
        while rng.random() < 0.5:
            rows.append((p, 0, -1, False))
            p = 1.0
        rows.append((p, 1, 20 if rng.random() < p else -20, True))
    p, taken, rewards, ends = map(np.array, zip(*rows, strict=True))
    return Experience(("p",), ACTIONS, p[:, None], taken, rewards, ends)


def from_random_play(dialogs):
    return estimation.estimate(random_play(dialogs), ("p",))


def from_rollouts(dialogs):
    rng = np.random.default_rng(0)
    p = rng.uniform(0.5, 1.1, dialogs).clip(max=1)
    returns = np.stack([np.full(dialogs, 19), np.where(rng.random(dialogs) < p, 20, -20)], axis=1)
    return regression.fit(("p",), ACTIONS, p[:, None], returns.astype(float), rng)


@pytest.mark.parametrize("learn", [from_random_play, from_rollouts])
def test_the_values_are_the_true_ones(learn):
    policy = learn(30_000)
    assert policy.values({"p": 0.75}, ACTIONS) == pytest.approx({"ask": 19, "guess": 10}, abs=2)
    sure = policy.values({"p": 1.0}, ACTIONS)
    assert 19 < sure["guess"] < 21
    assert sure["ask"] < sure["guess"]
    assert list(policy.values({"p": 0.6}, ["guess"])) == ["guess"]


def test_template_points_are_the_states_that_no_earlier_point_is_near():
    states = np.array([[0.5, 0], [0.505, 0], [0.512, 0], [0.5, 1], [0.515, 0]])
    assert estimation.template_points(states).tolist() == [[0.5, 0], [0.512, 0], [0.5, 1]]


def test_smoothing_widens_for_few_samples_but_not_past_its_limit():
    point, near, far, too_far = [[0.5]], [[0.5]], [[0.6]], [[0.75]]
    few = estimation.smoothing(np.array(point), np.array(near + far + too_far)).toarray()
    assert few[0] == pytest.approx([1 / 1.9, 0.9 / 1.9, 0])
    many = estimation.smoothing(np.array(point), np.array(near * 100 + far)).toarray()
    assert many[0, -1] == 0
