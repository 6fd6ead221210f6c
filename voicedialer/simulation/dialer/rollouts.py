"""At each turn of a call, try every allowed action on the same caller and play the call out.

The actions are then compared on equal terms, which shows a tenth of a turn's difference between
them where the outcomes of separate calls would bury it.
"""

import random

import numpy as np

from voicedialer.dialer.call import Call
from voicedialer.dialer.managers import DialogManager
from voicedialer.dialer.rules import ACTIONS, ENDINGS
from voicedialer.policy.interface import Floats
from voicedialer.simulation.dialer.caller import Caller
from voicedialer.simulation.dialer.dialogs import Rewards, World

STRAYING = 0.15
"""How often a call goes on by a random question, to meet states that the policy avoids."""


def _return(call: Call, caller: Caller, action: str, rewards: Rewards) -> float:
    call, turns = call.fork(), 1
    call.choose(action)
    while call.action not in ENDINGS:
        call.take(caller.answer(call))
        turns += 1
    return rewards[caller.outcome(call)] - turns


def rollouts(world: World, manager: DialogManager, count: int, seed: int) -> tuple[Floats, Floats]:
    """The states that were met, and in each the return of each action, or NaN if ruled out."""
    rng, states, returns = random.Random(seed), [], []
    for call, caller in world.openings(manager, count, seed):
        while True:
            tried = {action: _return(call, caller, action, world.rewards) for action in call.values}
            states.append(list(call.features.values()))
            returns.append([tried.get(action, np.nan) for action in ACTIONS])
            questions = [action for action in call.values if action not in ENDINGS]
            if questions and rng.random() < STRAYING:
                call.choose(rng.choice(questions))
            if call.action in ENDINGS:
                break
            call.take(caller.answer(call))
    return np.array(states), np.array(returns)
