"""Live sound moves in frames of 20 ms, and time is counted in them."""

import numpy as np

from voicedialer.dialog import RATE, Audio

FRAME = 320
FRAME_SECONDS = FRAME / RATE

QUIET: Audio = np.zeros(FRAME, np.float32)
QUIET.flags.writeable = False

_FULL_SCALE = 32767


def frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def to_pcm(audio: Audio) -> bytes:
    """16-bit samples in the machine's byte order."""
    return bytes((audio.clip(-1, 1) * _FULL_SCALE).astype(np.int16).data)


def from_pcm(pcm: bytes | bytearray | memoryview) -> Audio:
    return np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(_FULL_SCALE)
