"""Whether a frame holds a voice.

WebRTC's detector knows the spectrum of speech, but it lingers after a word and is slow to accept a
noise. So a frame must also stand out from the recent noise floor.
"""

import math
from collections import deque

import numpy as np
import webrtcvad

from voicedialer.dialog import RATE, Audio
from voicedialer.speech.frames import FRAME, frames, to_pcm

FAINTEST_DB = -66.0
"""Nothing fainter is speech, even on a line that is otherwise digitally silent."""
ABOVE_FLOOR_DB = 7.0
BELOW_PEAK_DB = 32.0
"""A breath or a room's reverberation is at least this much fainter than the word before it."""
FLOOR_SECONDS = 1.5
PEAK_DECAY_DB = 0.3
"""In each frame."""

_AGGRESSIVENESS = 1
_METER_DB = 60.0
_WINDOW = np.hanning(FRAME + 2)[1:-1].astype(np.float32)
_BAND = slice(250 * FRAME // RATE, 3500 * FRAME // RATE)
"""Hum lies below it, and much of a clatter or a hiss above."""
_SCALE = 2 / (FRAME * float(_WINDOW @ _WINDOW))


class VoiceActivity:
    def __init__(self) -> None:
        self._detector = webrtcvad.Vad(_AGGRESSIVENESS)
        self._recent: deque[float] = deque(maxlen=frames(FLOOR_SECONDS))
        self._power = 0.0
        self._peak = FAINTEST_DB
        self.level = 0.0
        """The latest frame's loudness from 0 to 1, for a meter."""

    def is_voiced(self, frame: Audio) -> bool:
        band = np.fft.rfft(frame * _WINDOW)[_BAND]
        power = float(np.vdot(band, band).real) * _SCALE
        loudness = _decibels(power)
        self.level = min(1.0, max(0.0, 1 + loudness / _METER_DB))
        # The floor is the minimum of a smoothed power, which one faint frame can't drag down.
        self._power = (self._power + power) / 2 if self._recent else power
        self._recent.append(self._power)
        self._peak = max(loudness, self._peak - PEAK_DECAY_DB)
        floor = _decibels(min(self._recent))
        needed = max(FAINTEST_DB, floor + ABOVE_FLOOR_DB, self._peak - BELOW_PEAK_DB)
        return bool(self._detector.is_speech(to_pcm(frame), RATE)) and loudness > needed


def _decibels(power: float) -> float:
    return 10 * math.log10(power + 1e-12)
