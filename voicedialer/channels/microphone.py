"""Runs conversations on the sound card, or on as much of one as there is."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any, Self

from voicedialer.channels import microphone_devices as devices
from voicedialer.channels.conversation import Conversation
from voicedialer.dialog import Audio
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.frames import FRAME_SECONDS, QUIET
from voicedialer.speech.settings import SpeechSettings

STALLED_SECONDS = 3.0
"""An unplugged device may report nothing at all, and merely stop."""


class Microphone:
    """A context manager. Entering it opens the devices, and never fails for want of them.

    Each missing part is told to `on_problem` in one line, from any thread. Without a device a
    timer drives the conversation, so keys and typed words always work.
    """

    def __init__(self, settings: SpeechSettings, on_problem: Callable[[str], None]) -> None:
        self._settings = settings
        self._on_problem = on_problem
        self._told: set[str] = set()
        self._conversation: Conversation[Any] | None = None
        self._stream: Any = None
        self._clean: Callable[[Audio, Audio], tuple[Audio, bool]] | None = None
        self._played = QUIET
        self._last_frame = 0.0
        self._has_recovered = False
        self._exchanging = Lock()
        self._closing = Event()
        self._look_again = Event()
        self._keeper = Thread(target=self._keep, name="microphone", daemon=True)
        self.hears = False
        self.speaks = False

    def __enter__(self) -> Self:
        try:
            self._open(self._tell)
            self._keeper.start()
        except BaseException:
            self._close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._keeper.join()
        self._close()

    def attach(self, conversation: Conversation[Any] | None) -> None:
        """Run this conversation in place of the last. A missing device is looked for again."""
        with self._exchanging:
            earlier, self._conversation = self._conversation, conversation
        self._has_recovered = False
        if earlier and not (self.hears and self.speaks):
            self._look_again.set()

    def _exchange(self, frame: Audio | None) -> Audio:
        with self._exchanging:
            self._last_frame = time.monotonic()
            only_echo = False
            if frame is not None and self._clean:
                frame, only_echo = self._clean(frame, self._played)
            current = self._conversation
            self._played = current.exchange(frame, only_echo=only_echo) if current else QUIET
            return self._played

    def _keep(self) -> None:
        while not self._closing.wait(FRAME_SECONDS):
            if self._look_again.is_set():
                self._look_again.clear()
                self._close()
                self._open(self._tell, again=True)
            elif self._stream is None:
                self._exchange(None)
            elif not self._stream.active or time.monotonic() - self._last_frame > STALLED_SECONDS:
                self._recover()

    def _recover(self) -> None:
        """Go on with the devices that are left. Once in a call, as a faulty one may always fail."""
        kind = "microphone" if self.hears else "loudspeaker"
        self._close()
        self._exchange(None)  # What was said in the gap is unknown, so it was not silence.
        if not self._has_recovered:
            self._has_recovered = True
            self._open(lambda problem: None, again=True)
        outlook = (
            "carrying on with the one there is now"
            if self.hears
            else "typed words still work, and the next call will look for it again"
        )
        self._on_problem(f"the {kind} was unplugged or has stopped: {outlook}")

    def _open(self, tell: Callable[[str], None], *, again: bool = False) -> None:
        def find(kind: devices.Kind, wanted: int | str | None) -> devices.Device | None:
            try:
                return devices.find(kind, wanted)
            except VoiceDialerError as error:
                tell(str(error))
                return None

        if again:
            with suppress(VoiceDialerError):  # `find` meets the same one.
                devices.rescan()
        microphone = find("input", self._settings.microphone)
        loudspeaker = find("output", self._settings.loudspeaker)
        if microphone and loudspeaker and self._settings.cancel_echo and not self._clean:
            from voicedialer.speech.echo import EchoCanceller

            self._clean = EchoCanceller().clean
        choices = [(microphone, loudspeaker), (None, loudspeaker), (microphone, None)]
        for choice in filter(any, dict.fromkeys(choices)):
            try:
                self._stream = devices.open_stream(*choice, self._exchange)
            except VoiceDialerError as error:
                tell(str(error))
            else:
                self._last_frame = time.monotonic()
                self.hears, self.speaks = map(bool, choice)
                return

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self._on_problem(problem)

    def _close(self) -> None:
        stream, self._stream = self._stream, None
        self.hears = self.speaks = False
        if stream is not None:
            stream.abort()
            stream.close()
