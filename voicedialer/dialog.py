"""The two interfaces that every channel is written against."""

from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from voicedialer.listening import Listening
from voicedialer.turns import CallerTurn, Heard, Silence, Turn

RATE = 16_000
Audio = NDArray[np.float32]
"""Mono samples between -1 and 1, at RATE."""


class Dialog(Protocol):
    """A call to the dialer or the guide. It does no I/O, has no threads and reads no clock."""

    @property
    def turn(self) -> Turn:
        """The system's latest turn: at first, the greeting."""

    @property
    def listening(self) -> Listening:
        """What the recogniser should expect next."""

    def respond(self, said: CallerTurn) -> Turn:
        """Take the caller's turn. After a VoiceDialerError the dialog is unchanged."""

    def fork(self) -> Self:
        """A copy to try a turn on, so that a reply can be prepared while the caller may go on."""

    def is_complete(self, heard: Heard) -> bool:
        """Whether this is a whole answer, so that the caller need not be waited for."""


class Recognizer(Protocol):
    def recognize(self, audio: Audio, listening: Listening) -> Heard | Silence:
        """The N-best list of one utterance. Several threads may call it at once."""
