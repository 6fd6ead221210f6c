"""Where an utterance begins, and how long a pause in it may last."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from voicedialer.dialog import Audio
from voicedialer.speech.activity import VoiceActivity
from voicedialer.speech.frames import FRAME_SECONDS, frames


@dataclass(frozen=True)
class Patience:
    """Seconds of pause before each step, for one shape of answer."""

    recognise: float
    whole: float
    """Before replying to what the dialog takes for a whole answer."""
    partial: float
    """Before replying to anything else."""
    longest: float
    """Not a pause: the length at which an utterance is cut off."""


PATIENCE = {
    "short": Patience(recognise=0.12, whole=0.2, partial=0.8, longest=8),
    "open": Patience(recognise=0.14, whole=0.26, partial=1.0, longest=12),
    "letters": Patience(recognise=0.5, whole=0.9, partial=1.6, longest=20),
}

LEAD_IN = frames(0.3)
"""Kept from before the onset, which a soft first sound may precede."""
ONSET, ONSET_WINDOW = 3, 5
"""So many voiced frames among so many are speech. A click is shorter; the shortest "no" is not."""


class Endpointer:
    """Collects one utterance. After `rest` it keeps it, in case the caller goes on."""

    def __init__(self) -> None:
        self.activity = VoiceActivity()
        self._frames: list[Audio] = []
        self._recent: deque[bool] = deque(maxlen=ONSET_WINDOW)
        self._kept = False
        self.is_open = False
        self.speech = 0
        """Frames of speech since the utterance was opened or reopened."""
        self.pause = 0.0
        """Seconds since the last of them."""

    def hear(self, frame: Audio, *, only_echo: bool = False) -> None:
        voiced = self.activity.is_voiced(frame) and not only_echo
        self._recent.append(voiced)
        self._frames.append(frame)
        if voiced and sum(self._recent) >= ONSET:
            self.is_open = self._kept = True
            self.speech += 1
            self.pause = 0.0
        else:
            self.pause = round(self.pause + FRAME_SECONDS, 2)
        if not self._kept:
            del self._frames[:-LEAD_IN]

    @property
    def stirring(self) -> bool:
        """Whether the latest frame may be the start of speech."""
        return bool(self._recent) and self._recent[-1]

    @property
    def seconds(self) -> float:
        return len(self._frames) * FRAME_SECONDS

    def audio(self) -> Audio:
        return np.concatenate(self._frames)

    def rest(self) -> None:
        self.is_open = False
        self.speech = 0

    def forget(self) -> None:
        self.rest()
        self._kept = False
        del self._frames[:-LEAD_IN]
