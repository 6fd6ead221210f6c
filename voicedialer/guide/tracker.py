"""A belief for each slot, updated by rules (Koo et al., equations 1 to 3).

A slot's belief holds only the values that were heard, so no update depends on how many values
there are. The mass that is left over stands for "none": the caller has not named the slot.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

KEPT_VALUES = 8

Values = Mapping[str, float]
Belief = Mapping[str, Values]
"""Equations 1 and 2: the joint belief is the product of these marginals."""

INITIAL: Belief = {}
"""Equation 3: the belief at the start, and again after each service action."""


@dataclass(slots=True)
class Evidence:
    """One caller turn, summed over its N-best list."""

    informed: Belief = field(default_factory=dict)
    denied: Belief = field(default_factory=dict)
    yes: float = 0.0
    no: float = 0.0
    waived: float = 0.0
    """That the slot asked about doesn't matter."""


class Question(NamedTuple):
    """The slot that the system asked about, and the value if it asked for a yes or no."""

    slot: str | None = None
    value: str | None = None


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults are the rules of Wang and Lemon (2013).

    A confidence is raised to one of the powers before it counts, so that what is certain stays
    certain. A power above one doubts the recogniser.
    """

    new_power: float = 1.0
    """For a value of a slot that had none."""
    changed_power: float = 1.0
    """For a value of a slot that had one, and was not asked about."""
    asked_power: float = 1.0
    yes_power: float = 1.0
    no_power: float = 1.0
    forgetting: float = 0.0
    """How far evidence for one value counts against the others."""

    def update(self, belief: Belief, question: Question, evidence: Evidence) -> Belief:
        """H of equation 3."""
        updated = dict(belief)
        asked, offered = question
        for slot in dict.fromkeys((*evidence.informed, *evidence.denied, asked)):
            if slot is None:
                continue
            before = belief.get(slot, {})
            if slot == asked:
                power = self.asked_power
            else:
                power = self.changed_power if sum(before.values()) > 0.5 else self.new_power
            support = {value: p**power for value, p in evidence.informed.get(slot, {}).items()}
            doubt = dict(evidence.denied.get(slot, {}))
            if slot == asked and evidence.waived:
                doubt |= dict.fromkeys(before, evidence.waived)
            if slot == asked and offered is not None:
                support[offered] = _either(support.get(offered, 0), evidence.yes**self.yes_power)
                doubt[offered] = _either(doubt.get(offered, 0), evidence.no**self.no_power)
            updated[slot] = self._revise(before, support, doubt)
        return updated

    def _revise(self, before: Values, support: Values, doubt: Values) -> Values:
        total = sum(support.values())
        after = {}
        for value in {**before, **support}:  # Of two values that tie, the earlier stays ahead.
            own = support.get(value, 0.0)
            kept = before.get(value, 0.0) * (1 - self.forgetting * min(total - own, 1.0))
            after[value] = _either(own, kept) * (1 - doubt.get(value, 0.0))
        best = sorted(after, key=after.__getitem__, reverse=True)[:KEPT_VALUES]
        scale = max(sum(after.values()), 1.0)
        return {value: after[value] / scale for value in best if after[value] > 0}


def _either(p: float, q: float) -> float:
    return p + q - p * q


def leader(values: Values) -> str | None:
    """The likeliest value other than none. An updated belief is in order, best first."""
    return next(iter(values), None)


def likeliest(values: Values) -> str | None:
    """The likeliest value, or None if it is likelier that the slot was not named."""
    best = leader(values)
    return best if best is not None and values[best] >= 1 - sum(values.values()) else None
