"""The guide's files in policies/: the tracker's rules and the policy's weights."""

from pathlib import Path
from typing import Generic, Literal, TypeVar

import numpy as np
from pydantic import BaseModel

from voicedialer.files import POLICIES, replacing
from voicedialer.guide.tracker import Rules
from voicedialer.policy.actor_critic import Weights

TRACKER = POLICIES / "guide-tracker.json"
POLICY = POLICIES / "guide-policy.json"

T = TypeVar("T")


class _Fitted(BaseModel, Generic[T]):
    format: Literal[1] = 1
    command: str
    parameters: T

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.model_dump_json() + "\n", encoding="utf-8")


def load_rules() -> Rules:
    return _Fitted[Rules].model_validate_json(TRACKER.read_bytes()).parameters


def save_rules(rules: Rules, command: str) -> None:
    _Fitted[Rules](command=command, parameters=rules).save(TRACKER)


def load_weights(path: Path = POLICY) -> Weights:
    return np.array(_Fitted[list[float]].model_validate_json(path.read_bytes()).parameters)


def save_weights(weights: Weights, command: str, path: Path) -> None:
    _Fitted[list[float]](command=command, parameters=weights.round(3).tolist()).save(path)
