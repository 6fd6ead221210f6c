"""The paper's handcrafted baseline: a fixed order of steps, and thresholds on confidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from pydantic import Field

from voicedialer.dialer.rules import ACTIONS, SPLITTING
from voicedialer.section import Section


class Thresholds(Section):
    kind: Literal["thresholds"] = "thresholds"
    features: tuple[str, ...] = ("p_callee", "p_name", "p_phone", "takes", "spellings", "consent")
    actions: tuple[str, ...] = ACTIONS
    reject: float = Field(default=0.3, ge=0, le=1)
    """A name recognised with less confidence is asked for again."""
    accept: float = Field(default=0.9, ge=0, le=1)
    """With more, the callee is announced rather than confirmed."""
    phone: float = Field(default=0.9, ge=0, le=1)
    """A phone recognised with less is asked for again."""
    takes: int = Field(default=2, ge=1)
    """After so many takes of the name, the spelling is asked for."""

    def values(self, features: Mapping[str, float], allowed: Sequence[str]) -> dict[str, float]:
        """An action's value is minus its place in the order of preference."""
        order = [a for a in dict.fromkeys(self._preferences(features)) if a in allowed]
        return {action: -float(order.index(action)) for action in allowed}

    def _preferences(self, x: Mapping[str, float]) -> Iterator[str]:
        spell_now = x["takes"] >= self.takes * (x["spellings"] + 1)
        again = ("spell", "ask_name") if spell_now else ("ask_name", "spell")
        yield "transfer"
        if x["p_name"] < self.reject:
            yield from again
        if x["p_callee"] < self.accept * x["p_name"]:
            yield from SPLITTING
        if x["p_phone"] < self.phone:
            yield "ask_phone"
        if x["p_callee"] >= self.accept or x["consent"]:
            yield from ("no_number", "announce")
        yield from ("confirm", "no_number", "ask_phone", *again, "not_listed", "operator", *ACTIONS)
