"""Train the meta-action selector from zero weights."""

from bisect import bisect
from random import Random

import numpy as np

from voicedialer.guide.summary import ACTIONS, MetaAction, Summariser
from voicedialer.guide.tracker import Belief
from voicedialer.policy.actor_critic import Episode, Features, GibbsPolicy
from voicedialer.simulation.guide.dialogs import ARGUMENTS, Score, Selector, dialog, score
from voicedialer.simulation.guide.user import Channel

BATCHES = 200
DIALOGS_A_BATCH = 100
STEP = 0.05
RIDGE = 3.0


class _Explorer:
    """Samples the policy, and notes what it saw and did."""

    def __init__(self, policy: GibbsPolicy, summariser: Summariser, rng: Random) -> None:
        self._policy, self._summariser, self._rng = policy, summariser, rng
        self._bounds: dict[bytes, list[float]] = {}
        self._states: list[Features] = []
        self._actions: list[int] = []

    def __call__(self, belief: Belief) -> MetaAction:
        state = self._summariser.features(belief, ARGUMENTS)
        if (key := state.tobytes()) not in self._bounds:
            self._bounds[key] = self._policy.probabilities(state).cumsum().tolist()
        bounds = self._bounds[key]
        action = bisect(bounds, self._rng.random() * bounds[-1])
        self._states.append(state)
        self._actions.append(action)
        return ACTIONS[action]

    def episode(self, reward: float) -> Episode:
        episode = Episode(self._states, self._actions, reward)
        self._states, self._actions = [], []
        return episode


def train(
    summariser: Summariser, channel: Channel, batches: int, rng: Random
) -> tuple[GibbsPolicy, list[Score]]:
    """The policy and each batch's score. The belief is reset after each service, so each request
    is an episode of its own, and the luck of the others adds no noise to it."""
    policy, curve = GibbsPolicy(np.zeros(summariser.size)), []
    for _ in range(batches):
        explorer = _Explorer(policy, summariser, rng)
        outcomes, episodes = [], []
        for _ in range(DIALOGS_A_BATCH):
            for outcome in dialog(explorer, channel, rng):
                outcomes.append(outcome)
                episodes.append(explorer.episode(outcome.reward))
        curve.append(score(outcomes, DIALOGS_A_BATCH))
        policy = policy.improved(episodes, STEP, RIDGE)
    return policy, curve


def greedy(policy: GibbsPolicy, summariser: Summariser) -> Selector:
    """The likeliest action, as the product takes it."""
    return lambda belief: ACTIONS[
        int(policy.probabilities(summariser.features(belief, ARGUMENTS)).argmax())
    ]
