"""Takes the loudspeaker's sound out of the microphone's, with WebRTC's echo canceller.

Alone, the canceller lets a trace through as each sentence dies away. And until it has found an echo
it mutes the caller during prompts, which with a headset lasts many seconds. Both are mended here.
"""

from collections import deque

import numpy as np
from livekit.rtc import AudioFrame, AudioProcessingModule

from voicedialer.dialog import RATE, Audio
from voicedialer.speech.frames import frames, from_pcm, to_pcm

LONGEST_DELAY = frames(0.5)
FLOOR_FRAMES = frames(3.0)
LOUD = 3e-3
"""The power of a played frame that is sure to be heard, if any is."""
AUDIBLE = 4.0
"""Times the power of the noise floor."""
INAUDIBLE = 1e-7
SUSPECT = frames(0.2)
"""So much sound during prompts brings the canceller back. A caller silences a prompt sooner."""
TRACE = 0.03
"""What has less than this share of an echo's power is what remains of it."""
FAINT = 1e-3
"""Of the prompt's power. The canceller can miss an echo this weak, and a caller is louder."""
RING = 0.8
"""The share of an echo's power that may still ring in the room one frame later."""

_BLOCK = RATE // 100
"""The canceller takes 10 ms at a time."""


class EchoCanceller:
    """It learns the room as it goes, so one should serve a device from call to call."""

    def __init__(self) -> None:
        self._module = AudioProcessingModule(echo_cancellation=True)
        self._played = deque([0.0] * LONGEST_DELAY, maxlen=LONGEST_DELAY)
        self._recorded: deque[float] = deque(maxlen=FLOOR_FRAMES)
        self._suspicion = SUSPECT
        self._ringing = 0.0

    def clean(self, recorded: Audio, played: Audio) -> Audio:
        """`played` is the frame that was last sent to the loudspeaker."""
        cleaned = self._cancel(recorded, played)
        self._played.append(_power(played))
        self._recorded.append(_power(recorded))
        self._ringing *= RING
        floor = float(np.quantile(self._recorded, 0.1))
        self._weigh_evidence(AUDIBLE * floor + INAUDIBLE)
        if self._suspicion < SUSPECT or not any(self._played):
            return recorded
        left = _power(cleaned)
        if left < TRACE * self._recorded[-1]:
            self._ringing = max(self._ringing, self._recorded[-1])
        if floor < left < max(TRACE * self._ringing, FAINT * max(self._played)):
            # Down to the floor and no further: a hole would make the room's noise seem like speech.
            return cleaned * np.float32(np.sqrt(floor / left))
        return cleaned

    def _weigh_evidence(self, audible: float) -> None:
        """A loud frame that was followed by nothing audible shows that there is no echo."""
        if self._played[0] > LOUD and max(list(self._recorded)[-LONGEST_DELAY:]) < audible:
            self._suspicion = 0
        elif self._played[-1] > LOUD and self._recorded[-1] > audible:
            self._suspicion += 1

    def _cancel(self, recorded: Audio, played: Audio) -> Audio:
        cleaned = []
        for far, near in zip(_blocks(played), _blocks(recorded), strict=True):
            self._module.process_reverse_stream(far)
            self._module.process_stream(near)
            cleaned.append(from_pcm(near.data))
        return np.concatenate(cleaned)


def _power(frame: Audio) -> float:
    return float(frame @ frame) / len(frame)


def _blocks(frame: Audio) -> list[AudioFrame]:
    rows = frame.reshape(-1, _BLOCK)
    return [AudioFrame(bytearray(to_pcm(row)), RATE, 1, _BLOCK) for row in rows]
