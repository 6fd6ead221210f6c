"""The slow part of a turn: recognise, respond and synthesise, on a fork of the dialog.

It runs off the audio thread, and its result is thrown away if the caller goes on.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from voicedialer.dialog import Audio, Dialog, Recognizer
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.voices import Voice, sentences
from voicedialer.turns import CallerTurn, Heard, Hypothesis, Silence

D = TypeVar("D", bound=Dialog)

WORDLESS = Heard((Hypothesis(""),))


@dataclass(frozen=True)
class Reply(Generic[D]):
    dialog: D | None
    """After the caller's turn. None if there was no turn to take."""
    whole: bool = True
    """Whether the caller need not be waited for."""
    wordless: bool = False
    opening: Audio | None = None
    """The sound of the reply's first sentence."""
    problem: str | None = None


class Draft(Generic[D]):
    """A reply in the making, to a caller turn or to the sound of one."""

    def __init__(
        self,
        dialog: D,
        said: CallerTurn | Audio,
        recognizer: Recognizer | None,
        voice: Voice | None,
        executor: Executor,
    ) -> None:
        self.before = dialog
        self.said = said
        self._recognizer = recognizer
        self._voice = voice
        self._abandoned = False
        self._future = executor.submit(self._prepare)

    @property
    def audio(self) -> Audio | None:
        return self.said if isinstance(self.said, np.ndarray) else None

    @property
    def reply(self) -> Reply[D] | None:
        return self._future.result() if self._future.done() else None

    def abandon(self) -> None:
        self._abandoned = True
        self._future.cancel()

    def _prepare(self) -> Reply[D]:
        if not isinstance(self.said, np.ndarray):
            return self._respond(self.said)
        assert self._recognizer
        try:
            heard = self._recognizer.recognize(self.said, self.before.listening)
        except VoiceDialerError as error:
            # The caller may have objected, so this must not pass for silence.
            return self._respond(WORDLESS, whole=False, problem=str(error))
        if isinstance(heard, Silence) or self._abandoned:
            return Reply(None, whole=False, wordless=True)
        return self._respond(heard, whole=_has_words(heard) and self.before.is_complete(heard))

    def _respond(
        self, said: CallerTurn, *, whole: bool = True, problem: str | None = None
    ) -> Reply[D]:
        dialog = self.before.fork()
        try:
            turn = dialog.respond(said)
        except VoiceDialerError as error:
            return Reply(None, problem=str(error))
        wordless = isinstance(said, Heard) and not _has_words(said)
        return Reply(dialog, whole, wordless, self._opening(turn.speech), problem)

    def _opening(self, speech: str) -> Audio | None:
        if not self._voice or not (pieces := sentences(speech)):
            return None
        try:
            return self._voice.speak(pieces[0])
        except VoiceDialerError:
            return None  # It is tried again, and reported, when the prompt is played.


def _has_words(heard: Heard) -> bool:
    return bool(heard.hypotheses and heard.hypotheses[0].text)
