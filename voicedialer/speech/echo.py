"""Takes the loudspeaker's sound out of the microphone's, with WebRTC's echo canceller."""

import numpy as np
from livekit.rtc import AudioFrame, AudioProcessingModule

from voicedialer.dialog import RATE, Audio
from voicedialer.speech.frames import from_pcm, to_pcm

_BLOCK = RATE // 100
"""The canceller takes 10 ms at a time."""


class EchoCanceller:
    """It learns the room as it goes, so one should serve a device from call to call."""

    def __init__(self) -> None:
        self._module = AudioProcessingModule(echo_cancellation=True)

    def clean(self, recorded: Audio, played: Audio) -> Audio:
        """`played` is the frame that was last sent to the loudspeaker."""
        cleaned = []
        for far, near in zip(_blocks(played), _blocks(recorded), strict=True):
            self._module.process_reverse_stream(far)
            self._module.process_stream(near)
            cleaned.append(from_pcm(near.data))
        return np.concatenate(cleaned)


def _blocks(frame: Audio) -> list[AudioFrame]:
    return [
        AudioFrame(bytearray(to_pcm(row)), RATE, 1, _BLOCK) for row in frame.reshape(-1, _BLOCK)
    ]
