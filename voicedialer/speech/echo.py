"""Takes the loudspeaker's sound out of the microphone's, with WebRTC's echo canceller.

Alone, the canceller has three faults, which are mended here. It lets a trace through as a sentence
dies away. It lets whole words through when the delay changes, as after a dropout. And until it has
found an echo it mutes the caller during prompts, which with a headset lasts many seconds.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from livekit.rtc import AudioFrame, AudioProcessingModule

from voicedialer.dialog import RATE, Audio
from voicedialer.speech.activity import VoiceActivity
from voicedialer.speech.frames import QUIET, frames, from_pcm, to_pcm

LONGEST_DELAY = frames(0.5)
LOUD = 3e-3
"""The power of a played frame that is sure to be heard, if any is."""
PROOF = 4
"""So many loud frames in a row that go unheard show that there is no echo."""
SUSPECT = frames(0.5)
"""So much voice during prompts brings the canceller back. A caller silences a prompt sooner."""
MATCH_WEIGHT = 3
"""A frame that matches the prompt counts as so many more."""
TRACE = 0.03
"""What has less than this share of an echo's power is what remains of it."""
RING = 0.8
"""The share of an echo's power that may still ring in the room one frame later."""
FAINT = 1e-3
"""Of the prompt's power. The canceller can miss an echo this weak, and a caller is louder."""
UNNOTICED = 1e-4
"""The same for an echo that hid in the noise, so that the canceller was set aside."""
COMPARED = frames(0.08)
ALIKE = 0.3
"""A correlation with the prompt, over so many frames, that another voice seldom reaches."""
FLATTEST = 0.02
"""Of the strongest harmonic. What is weaker is mostly noise, and is not raised further."""
LEAK_MARGIN = 4.0
"""Times the power of a frame that matched."""

_BLOCK = RATE // 100
"""The canceller takes 10 ms at a time."""


class Cleaned(NamedTuple):
    frame: Audio
    only_echo: bool
    """Whether nothing is left in it but a trace of echo and the room's noise."""


class EchoCanceller:
    """It learns the room as it goes, so one should serve a device from call to call."""

    def __init__(self) -> None:
        self._module = AudioProcessingModule(echo_cancellation=True)
        self._activity = VoiceActivity()
        self._played = deque([0.0] * LONGEST_DELAY, maxlen=LONGEST_DELAY)
        self._far = deque([QUIET] * (LONGEST_DELAY + COMPARED), maxlen=LONGEST_DELAY + COMPARED)
        self._near = deque([QUIET] * COMPARED, maxlen=COMPARED)
        self._unvoiced = self._unheard = 0
        self._suspicion = SUSPECT
        self._ringing = 0.0

    def clean(self, recorded: Audio, played: Audio) -> Cleaned:
        """`played` is the frame that was last sent to the loudspeaker."""
        cleaned = self._cancel(recorded, played)
        self._played.append(_power(played))
        self._weigh_evidence(voiced=self._activity.is_voiced(recorded))
        self._ringing *= RING
        if self._suspicion < SUSPECT or not any(self._played):
            cleaned, trace = recorded, UNNOTICED * max(self._played)
        else:
            if _power(cleaned) < TRACE * _power(recorded):
                self._ringing = max(self._ringing, _power(recorded))
            trace = max(TRACE * self._ringing, FAINT * max(self._played))
        self._far.append(played)
        self._near.append(cleaned)
        # The canceller hushes the room's noise too, which then seems to stand out when it returns.
        weak = _power(cleaned) < trace or not self._activity.stands_out(cleaned)
        if not weak and self._likeness() > ALIKE:
            self._suspicion += MATCH_WEIGHT
            # The canceller is leaking, so what follows must be louder than the leak.
            self._ringing = max(self._ringing, LEAK_MARGIN * _power(cleaned) / TRACE)
            return Cleaned(cleaned, only_echo=True)
        return Cleaned(cleaned, weak)

    def _likeness(self) -> float:
        """The best correlation, over all delays, of the latest sound with what was played."""
        if not any(self._played):
            return 0.0
        near, far = np.concatenate(list(self._near)), np.concatenate(list(self._far))
        size = 1 << len(far).bit_length()
        # Flattening the spectrum weakens the few harmonics in which any two voices may agree.
        heard = np.fft.rfft(near * np.hanning(len(near)) ** 0.25, size)
        weights = 1 / (np.abs(heard) + FLATTEST * np.abs(heard).max() + 1e-9)
        near = np.fft.irfft(heard * weights)[: len(near)]
        far = np.fft.irfft(np.fft.rfft(far, size) * weights)[: len(far)]
        spectrum = np.fft.rfft(far, size) * np.fft.rfft(near, size).conj()
        products = np.fft.irfft(spectrum)[: len(far) - len(near)]
        total = np.cumsum(far**2)
        energies = total[len(near) :] - total[: -len(near)]
        energies += FAINT * energies.max()  # A stretch of near silence matches nothing.
        return float(np.sqrt(np.max(products**2 / (energies * (near @ near) + 1e-20))))

    def _weigh_evidence(self, *, voiced: bool) -> None:
        self._unvoiced = 0 if voiced else self._unvoiced + 1
        if self._played[0] > LOUD:
            self._unheard = self._unheard + 1 if self._unvoiced >= LONGEST_DELAY else 0
            if self._unheard >= PROOF:
                self._suspicion = 0
        if voiced and self._played[-1] > LOUD:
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
