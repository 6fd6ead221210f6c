"""The appendix of Williams (2008): template points, smoothed estimates and value iteration."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from voicedialer.policy.interface import Experience, Floats
from voicedialer.policy.templates import Templates, distances

EPSILON = 0.01
EPSILON_MAX = 0.2
GAMMA = 100
UNSEEN = -100.0
"""The value of an action that no sample near a point supports. The paper leaves it open."""
MOST_SWEEPS = 300
SETTLED = 1e-4


def template_points(states: Floats) -> Floats:
    """Each state in turn becomes a point if no earlier point is within EPSILON of it."""
    points, left = [], states.T
    while left.size:
        points.append(left[:, :1].copy())
        left = left[:, distances(left, points[-1]) > EPSILON]
    return np.hstack(points).T


def smoothing(points: Floats, states: Floats) -> csr_array:
    """Points by states: w = 1 - D, over a radius that grows until it holds GAMMA states."""
    tree = KDTree(states)
    reach = tree.query(points, [GAMMA], p=np.inf)[0][:, 0].clip(EPSILON, EPSILON_MAX)
    near = tree.query_ball_point(points, reach, p=np.inf)
    owners = np.repeat(np.arange(len(points)), [len(some) for some in near])
    samples = np.concatenate(near).astype(np.intp)
    weights = 1 - distances(states[samples].T, points[owners].T)
    weights /= np.bincount(owners, weights, len(points))[owners]
    return csr_array((weights, (owners, samples)), (len(points), len(states)))


def estimate(experience: Experience, features: tuple[str, ...]) -> Templates:
    states = experience.states[:, [experience.features.index(name) for name in features]]
    points = template_points(states)
    following = np.roll(KDTree(points).query(states, p=np.inf)[1], -1)
    goes_on = (~experience.ends).astype(float)
    successor = csr_array(
        (goes_on, (np.arange(len(states)), following)), (len(states), len(points))
    )
    model = {}
    for action in np.unique(experience.taken).tolist():
        rows = np.flatnonzero(experience.taken == action)
        weights = smoothing(points, states[rows])
        rewards = np.where(weights.sum(axis=1) > 0, weights @ experience.rewards[rows], UNSEEN)
        model[action] = (rewards, weights @ successor[rows])
    q = np.full((len(points), len(experience.actions)), UNSEEN)
    for _ in range(MOST_SWEEPS):
        values = q.max(axis=1)
        for action, (rewards, transitions) in model.items():
            q[:, action] = rewards + transitions @ values
        if np.abs(q.max(axis=1) - values).max() < SETTLED:
            break
    table = {"points": points.round(4).tolist(), "q": q.round(2).tolist()}
    return Templates(features=features, actions=experience.actions, **table)
