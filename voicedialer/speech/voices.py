"""The voice that reads prompts, a sentence at a time, so that the first sound comes early."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

import numpy as np

from voicedialer.dialog import RATE, Audio
from voicedialer.speech.settings import SpeechSettings

KEPT_SENTENCES = 256
SENTENCE_PAUSE = 0.2
_PEAK = 0.6
_AUDIBLE = 0.01
"""Of a sentence's peak. Engines pad their speech with silence, which would delay the reply."""

# The full stop of an initial or of "St." ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=\w{3}\.)\s+")


class Voice(Protocol):
    def speak(self, text: str) -> Audio:
        """The sound of the text. Several threads may call it at once."""


def load_voice(settings: SpeechSettings) -> Voice:
    """Raises VoiceDialerError, saying what to install, if the voice can't speak."""
    if settings.voice == "system":
        from voicedialer.speech.system_voice import SystemVoice

        return CachedVoice(SystemVoice().speak)
    from voicedialer.speech.piper_voice import PiperVoice

    return CachedVoice(PiperVoice(settings.voice).speak)


def sentences(text: str) -> list[str]:
    """The pieces to synthesise. A lone word joins what follows, since Piper garbles it alone."""
    pieces: list[str] = []
    for sentence in _SENTENCE_END.split(text.strip()):
        if pieces and " " not in pieces[-1]:
            pieces[-1] += f" {sentence}"
        elif sentence:
            pieces.append(sentence)
    return pieces


class CachedVoice:
    """Keeps each sentence, so speaking a prompt once makes it ready for every later call."""

    def __init__(self, synthesise: Callable[[str], Audio]) -> None:
        self._sentence = lru_cache(KEPT_SENTENCES)(lambda text: _tidy(synthesise(text)))

    def speak(self, text: str) -> Audio:
        return np.concatenate([np.zeros(0, np.float32), *map(self._sentence, sentences(text))])


def _tidy(audio: Audio) -> Audio:
    """The speech alone, at one loudness, and then a pause."""
    peak = np.abs(audio).max(initial=0)
    audible = np.flatnonzero(np.abs(audio) > _AUDIBLE * peak)
    speech = audio[audible[0] : audible[-1] + 1] * (_PEAK / peak) if peak else audio[:0]
    return np.pad(speech, (0, round(SENTENCE_PAUSE * RATE)))
