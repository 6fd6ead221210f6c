"""The work behind the screen: loading, the sound card, one call after another, and their log.

It all happens on other threads. The screen hands over what is typed, and reads the attributes.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from voicedialer.calllog.log import CallLog, CallRecord
from voicedialer.calllog.settings import LogSettings
from voicedialer.channels.console import typed_turn
from voicedialer.channels.conversation import Conversation
from voicedialer.channels.microphone import Microphone
from voicedialer.dialog import Audio, Dialog, Recognizer
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.frames import FRAME_SECONDS
from voicedialer.speech.settings import SpeechSettings
from voicedialer.speech.voices import Voice, load_voice
from voicedialer.turns import Keys, Turn

MOST_NOTICES = 3

Tell = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class Service:
    """What answers the line: the dialer, the guide, or any other source of dialogs."""

    new_dialog: Callable[[], Dialog]
    recognizer: Callable[[], Recognizer]
    channel: str = "screen"
    """What its calls are listed as in the log."""
    about: Callable[[], str] = str
    """A few words for the top of the screen, such as "39 listings"."""
    prompts: Callable[[], Sequence[str]] = tuple
    """Speech that is worth synthesising ahead."""
    conclude: Callable[[Turn], str] = lambda turn: ""
    """Acts on an ending that can no longer be taken back, and says in a line what it came to."""


OpenService = Callable[[Tell], AbstractContextManager[Service]]
"""Does the slow loading. It is given a way to put a line on the screen, then or later."""


class Line:
    def __init__(
        self, open_service: OpenService, speech: SpeechSettings | None, log: LogSettings | None
    ) -> None:
        """Without `speech`, no sound device is touched. Without `log`, nothing is logged."""
        self.turns: tuple[Turn, ...] = ()
        self.notices: tuple[str, ...] = ()
        self.about = ""
        self.conclusion: str | None = None
        """None until the call is over."""
        self.failure: Exception | None = None
        self.loading_model = False
        self._model_asked_for = False
        self._open_service = open_service
        self._speech = speech
        self._log_settings = log or LogSettings(enabled=False)
        self._microphone: Microphone | None = None
        self._voice: Voice | None = None
        self._recognizer: Recognizer | None = None
        self._conversation: Conversation[Dialog] | None = None
        self._record: CallRecord | None = None
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._executor = ThreadPoolExecutor(2, "reply")
        self._closing = threading.Event()
        self._in_use = threading.Lock()  # Held while there is a device or a log to close.
        self._noticing = threading.Lock()

    def open(self) -> None:
        threading.Thread(target=self._run, name="line", daemon=True).start()

    def close(self) -> None:
        """Release the sound card and end the call. Loading is not waited for."""
        self._closing.set()
        with self._in_use:
            self._executor.shutdown(wait=False, cancel_futures=True)

    @property
    def hears(self) -> bool:
        return bool(self._microphone and self._microphone.hears and self._recognizer)

    @property
    def level(self) -> float:
        return self._conversation.level if self._conversation else 0.0

    def enter(self, typed: str) -> None:
        """Take a typed line: words, keypad digits, or nothing, which is silence."""
        self._jobs.put(partial(self._take, typed.strip()))

    def hold(self) -> None:
        """The caller is typing, which is not silence."""
        if self._conversation:
            self._conversation.hold()

    def start_over(self) -> None:
        self._jobs.put(self._begin)

    def tell(self, notice: str) -> None:
        with self._noticing:
            self.notices = tuple(dict.fromkeys([*self.notices, notice]))[-MOST_NOTICES:]

    def dismiss(self) -> None:
        with self._noticing:
            self.notices = ()

    def _run(self) -> None:
        try:
            with self._open_service(self.tell) as self._service, self._in_use, ExitStack() as stack:
                if self._closing.is_set():
                    return
                self._log = stack.enter_context(CallLog(self._log_settings, self.tell))
                stack.callback(self._hang_up)
                if self._speech:
                    self._microphone = stack.enter_context(Microphone(self._speech, self.tell))
                self._begin()
                while not self._closing.is_set():
                    self._step()
        except Exception as error:  # The screen closes, and raises it again where it can be read.
            self.failure = error

    def _step(self) -> None:
        with suppress(Empty):
            self._jobs.get(timeout=FRAME_SECONDS)()
        self.about = self._service.about()
        conversation = self._conversation
        assert conversation
        conversation.recognizer = self._recognizer
        if self._microphone is None:
            conversation.exchange(None)
        elif self._microphone.hears and not self._model_asked_for:
            self._model_asked_for = self.loading_model = True
            threading.Thread(target=self._load_model, name="speech model", daemon=True).start()
        # A job that is still waiting may be the ending's own turn.
        if conversation.finished and self.conclusion is None and self._jobs.empty():
            self._hang_up()
            self.conclusion = self._service.conclude(conversation.dialog.turn)

    def _begin(self) -> None:
        self._hang_up()
        speaks = self._microphone and self._microphone.speaks
        if self._speech and speaks and not (self._voice or self._conversation):
            try:
                self._voice = load_voice(self._speech)
            except VoiceDialerError as error:
                self.tell(f"{error}; prompts are printed only")
        record = self._record = self._log.begin(self._service.channel)
        self.turns, self.conclusion = (), None
        self._conversation = Conversation(
            self._service.new_dialog(),
            self._recognizer,
            self._voice if speaks else None,
            self._executor,
            # The sound card's thread calls this, and must not wait for a disk.
            on_turn=lambda *turn: self._jobs.put(partial(self._note, record, *turn)),
            on_problem=self.tell,
        )
        if self._microphone:
            self._microphone.attach(self._conversation)

    def _note(
        self, record: CallRecord, turn: Turn, seconds: float | None, audio: Audio | None
    ) -> None:
        if record is self._record:
            record.turn(turn, seconds, audio)
            self.turns += (turn,)

    def _take(self, typed: str) -> None:
        assert self._conversation
        if self._conversation.dialog.turn.done:
            # Words typed over an ending may be an objection, so it is dropped unconcluded.
            if typed or self.conclusion is not None:
                self._begin()
            if not typed:
                return
        if isinstance(said := typed_turn(typed), Keys):
            self._conversation.press(said.keys)
        else:
            self._conversation.type(typed)

    def _hang_up(self) -> None:
        if self._record:
            self._record.end()

    def _load_model(self) -> None:
        try:
            self._recognizer = self._service.recognizer()
        except VoiceDialerError as error:
            self.tell(f"{error}; typed words still work")
        except Exception as error:
            self.failure = error
        finally:
            self.loading_model = False
        with suppress(VoiceDialerError):  # The call that needs the prompt will say so.
            for prompt in self._service.prompts():
                if self._voice and not self._closing.is_set():
                    self._voice.speak(prompt)
