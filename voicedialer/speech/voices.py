"""The voice that reads prompts, a sentence at a time, so that the first sound comes early."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Protocol

import numpy as np

from voicedialer.dialog import RATE, Audio
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.settings import SpeechSettings
from voicedialer.storage.cache import Parts, cached, digest

KEPT_SENTENCES = 256
SENTENCE_PAUSE = 0.2
LEAD_WORD = "Calling"
"""It opens the commonest reply that can't be prepared. It is played while the name is made."""
LEAD_WORD_PAUSE = 0.12
_PEAK = 0.6
_AUDIBLE = 0.01
"""The share of a sentence's peak below which its start and end are silence."""

# The full stop of an initial, of "St." or of "Mrs." ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=\w{3}\.)(?<!\bMrs\.)(?<!\bProf\.)\s+")


class Voice(Protocol):
    def speak(self, text: str) -> Audio:
        """The sound of the text. Several threads may call it at once."""


class CachedVoice:
    """Keeps the sentences that were prepared, and the latest of the others.

    A voice with an `identity`, which must change whenever its sound would, also keeps the prepared
    ones on disk for the next start. They hold no names, so they are said `briskly` if it can.
    """

    def __init__(
        self,
        synthesise: Callable[[str], Audio],
        identity: str | None = None,
        briskly: Callable[[str], Audio] | None = None,
    ) -> None:
        self._identity, self._briskly = identity, briskly
        self._prepared: dict[str, Audio] = {}

        @lru_cache(KEPT_SENTENCES)
        def make(sentence: str) -> Audio:
            pause = LEAD_WORD_PAUSE if sentence == LEAD_WORD else SENTENCE_PAUSE
            return tidy(synthesise(sentence), pause)

        self._make = make

    def speak(self, text: str) -> Audio:
        sounds = [self._sound(sentence) for sentence in sentences(text)]
        return np.concatenate([np.zeros(0, np.float32), *sounds])

    def prepare(self, prompts: Iterable[str]) -> None:
        """Synthesise these now, so that no caller ever waits for them."""
        pieces = [piece for prompt in prompts for piece in sentences(prompt)]
        wanted = list(dict.fromkeys([*pieces, LEAD_WORD]))

        def make_all() -> Parts:
            return {str(number): self._fixed_sound(each) for number, each in enumerate(wanted)}

        if self._identity:
            sounds = cached("prompts", digest(self._identity, *wanted), make_all)
        else:
            sounds = make_all()
        self._prepared |= {each: sounds[str(number)] for number, each in enumerate(wanted)}

    def _fixed_sound(self, sentence: str) -> Audio:
        if self._briskly and sentence != LEAD_WORD:
            return tidy(self._briskly(sentence))
        return self._sound(sentence)

    def _sound(self, sentence: str) -> Audio:
        prepared = self._prepared.get(sentence)
        return self._make(sentence) if prepared is None else prepared


def load_voice(settings: SpeechSettings) -> CachedVoice:
    """The voice that the settings name, or else the system's.

    Raises VoiceDialerError, saying what to install, if the voice can't speak.
    """
    if settings.voice is None or settings.voice == "system":
        from voicedialer.speech.system_voice import SystemVoice

        return CachedVoice(SystemVoice().speak)
    from voicedialer.speech.piper_voice import PiperVoice

    voice = PiperVoice(settings.voice)
    return CachedVoice(voice.speak, voice.identity, partial(voice.speak, slowness=1.0))


def load_phone_voice(settings: SpeechSettings, on_problem: Callable[[str], None]) -> CachedVoice:
    """The voice that the settings name, or else Piper's, or if that can't be had the system's."""
    if settings.voice is None:
        try:
            return load_voice(settings.model_copy(update={"voice": "piper"}))
        except VoiceDialerError as error:
            on_problem(f"{error}. Until then, callers hear the system's voice")
    return load_voice(settings)


def sentences(text: str) -> list[str]:
    """The pieces to synthesise. A lone word joins what follows, since Piper garbles it alone."""
    pieces: list[str] = []
    for sentence in _SENTENCE_END.split(text.strip()):
        if pieces and " " not in pieces[-1]:
            pieces[-1] += f" {sentence}"
        elif sentence:
            pieces.append(sentence)
    return pieces


def tidy(audio: Audio, pause: float = SENTENCE_PAUSE) -> Audio:
    """The speech at one loudness and then a pause, without the silence that would delay a reply."""
    peak = np.abs(audio).max(initial=0)
    if peak == 0:
        speech = audio[:0]
    else:
        audible = np.flatnonzero(np.abs(audio) > _AUDIBLE * peak)
        speech = audio[audible[0] : audible[-1] + 1] * (_PEAK / peak)
    return np.pad(speech, (0, round(pause * RATE)))
