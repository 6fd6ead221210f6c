"""Turn-taking over live sound, for the microphone and the phone alike.

A conversation never blocks, and its only clock is the frames that it is given.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic

from voicedialer.channels.keypad import Keypad
from voicedialer.channels.playback import Playback
from voicedialer.channels.replies import WORDLESS, D, Draft, Reply
from voicedialer.dialog import Audio, Recognizer
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.endpointing import PATIENCE, Endpointer
from voicedialer.speech.frames import FRAME_SECONDS, QUIET, frames
from voicedialer.speech.voices import Voice, sentences
from voicedialer.turns import CallerTurn, Heard, Keys, Silence, Turn

SILENCE_SECONDS = 6.0
CONSENT_SECONDS = 1.5
"""The silence after an announcement that lets the transfer go ahead."""
READING_SECONDS = 0.06
"""Added to either for each character of a prompt that is printed but not spoken."""
SECOND_THOUGHT_SECONDS = 0.7
"""Speech that begins this early in a reply can't be an answer to it: the caller is going on."""
BARGE_IN = frames(0.1)
"""Speech beyond the onset that silences a prompt. Less may be a scrap of the prompt's echo."""
MOST_INTERRUPTIONS = 2
"""After so many false alarms a prompt plays on through sounds, until one proves to be words."""

OnTurn = Callable[[Turn, float | None, Audio | None], None]
"""Given a turn as it begins to be spoken, the seconds since the caller's last word or key (None if
it answers neither), and the caller's speech."""


class Conversation(Generic[D]):
    """`exchange` belongs to one thread, which also runs the callbacks; any may call the rest.

    A caller who goes on just after a reply began takes it back, even an ending. So act on an
    ending only once `finished` is true.
    """

    def __init__(
        self,
        dialog: D,
        recognizer: Recognizer | None,
        voice: Voice | None,
        executor: Executor,
        *,
        on_turn: OnTurn = lambda turn, seconds, audio: None,
        on_problem: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.dialog = dialog
        """Each turn replaces it with a fork."""
        self.recognizer = recognizer
        """While it is None, only keys and typed words are taken."""
        self._voice = voice
        self._executor = executor
        self._on_turn = on_turn
        self._on_problem = on_problem
        self._ear = Endpointer()
        self._keypad = Keypad()
        self._playback = Playback()
        self._inbox: deque[Turn | CallerTurn] = deque([dialog.turn])
        self._draft: Draft[D] | None = None
        self._committed = False  # The draft answers keys or typed words, which are final.
        self._before: D | None = None  # The dialog before the reply that may yet be taken back.
        self._expected: tuple[Turn, str] | None = None
        self._silence = 0.0
        self._since_caller = 0.0
        self._may_consent = True
        self._ended = self._echoing = False

    @property
    def finished(self) -> bool:
        """Whether the ending has been spoken."""
        return not self._inbox and self._ended

    @property
    def level(self) -> float:
        """The caller's loudness, from 0 to 1."""
        return self._ear.activity.level

    def press(self, keys: str) -> None:
        self._inbox.extend(map(Keys, keys))

    def type(self, text: str) -> None:
        """Take typed words. An empty line is silence."""
        self._inbox.append(Heard.typed(text) if text.strip() else Silence())

    def hold(self) -> None:
        """Start the wait for silence again, as when the caller is in the middle of typing."""
        self._silence = 0.0

    def say(self, turn: Turn) -> None:
        """Speak a turn that `dialog` made outside, as after a failed transfer, and carry on."""
        self._inbox.append(turn)

    def exchange(
        self, frame: Audio | None, *, only_echo: bool = False, late: bool = False
    ) -> Audio:
        """Take the caller's next 20 ms, or None if the input is dead, and give the system's.

        `only_echo` is an echo canceller's verdict on the frame. A `late` frame is one of a
        backlog: the time to play anything for it has passed, so the prompt does not move on.
        """
        self._since_caller += FRAME_SECONDS
        deaf = frame is None or self.recognizer is None
        self._ear.hear(QUIET if frame is None else frame, only_echo=only_echo)
        self._echoing = only_echo and not self._playback.ended
        self._read_inbox()
        if self._keypad.pressed:
            self._ear.forget()  # The tones of the keys are not speech.
            if keys := self._keypad.wait(short_answer=self._shape(self.dialog) == "short"):
                self._prepare(keys, committed=True)
        elif self._ear.is_open:
            self._follow_speech()
        if self._draft and (reply := self._draft.reply) and self._is_due(self._draft, reply):
            self._deliver(self._draft, reply)
        self._watch_silence(deaf=deaf)
        return QUIET if late else self._play()

    def _read_inbox(self) -> None:
        while self._inbox and not self._committed:
            self._ended = False
            item = self._inbox.popleft()
            if self.dialog.turn.done and not isinstance(item, Turn):
                continue
            self._abandon()
            self._ear.forget()
            self._before = None
            self._since_caller = 0.0
            if isinstance(item, Turn):
                self._speak(item)
                self._on_turn(item, None, None)
                continue
            self._playback.pause()
            if said := self._keypad.press(item.keys) if isinstance(item, Keys) else item:
                self._keypad = Keypad()
                self._prepare(said, committed=True)

    def _follow_speech(self) -> None:
        ear, dialog = self._ear, self._before or self.dialog
        if self.recognizer is None or self._committed or dialog.turn.done:
            ear.forget()
            return
        patience = PATIENCE[self._shape(dialog)]
        if ear.speech >= BARGE_IN and self._playback.interruptions < MOST_INTERRUPTIONS:
            self._playback.pause()
        overlong = ear.seconds >= patience.longest
        if self._draft and (self._draft.audio is None or not (ear.pause or overlong)):
            self._abandon()
        if self._draft or not (ear.pause >= patience.recognise or overlong):
            return
        if ear.speech < BARGE_IN and self._echoing and not self._is_announced(dialog):
            ear.rest()
        else:
            self._since_caller = ear.pause
            self._prepare(ear.audio())

    def _shape(self, dialog: D) -> str:
        """The shape of the answer that is expected. It is too slow to ask for in every frame."""
        if self._expected is None or self._expected[0] is not dialog.turn:
            self._expected = dialog.turn, dialog.listening.answer
        return self._expected[1]

    def _is_announced(self, before: D) -> bool:
        """Whether silence is consent, so that no sound may be passed over."""
        return "announce" in (self.dialog.turn.action, before.turn.action)

    def _prepare(self, said: CallerTurn | Audio, *, committed: bool = False) -> None:
        self._committed = committed
        dialog = self._before or self.dialog
        self._draft = Draft(dialog, said, self.recognizer, self._voice, self._executor)

    def _abandon(self) -> None:
        if self._draft:
            self._draft.abandon()
            self._draft = None

    def _is_due(self, draft: Draft[D], reply: Reply[D]) -> bool:
        if draft.audio is None:
            return self._committed or not self._ear.stirring
        patience = PATIENCE[self._shape(draft.before)]
        wait = patience.whole if reply.whole else patience.partial
        paused = self._ear.pause >= wait and not self._ear.stirring
        return paused or self._ear.seconds >= patience.longest

    def _deliver(self, draft: Draft[D], reply: Reply[D]) -> None:
        committed, self._committed, self._draft = self._committed, False, None
        if reply.problem:
            self._on_problem(reply.problem)
        if reply.dialog is None or self._is_false_alarm(draft, reply) or self._is_no_news(reply):
            # A turn that could not be taken may have been an objection.
            self._may_consent &= not reply.problem
            if reply.problem or not self._playback.ended:
                self._silence = 0.0
            self._before = None
            self._ear.forget()
            self._playback.resume()
            return
        overlong = self._ear.seconds >= PATIENCE[self._shape(draft.before)].longest
        if committed or overlong:
            self._before = None
            self._ear.forget()
        else:
            self._before = draft.before
            self._ear.rest()
        self.dialog = reply.dialog
        self._speak(self.dialog.turn, reply.opening)
        seconds = None if isinstance(draft.said, Silence) else self._since_caller
        self._on_turn(self.dialog.turn, seconds, draft.audio)

    def _is_false_alarm(self, draft: Draft[D], reply: Reply[D]) -> bool:
        """A sound without words is no reason to drop a prompt, but it does stop a transfer."""
        noise = reply.wordless and draft.audio is not None and not reply.problem
        return noise and not self._is_announced(draft.before) and not self._playback.ended

    def _is_no_news(self, reply: Reply[D]) -> bool:
        """Whether what the caller added, perhaps a breath, changed neither words nor reply."""

        def gist(turn: Turn) -> tuple[str, list[str]]:
            return turn.prompt, [hypothesis.text for hypothesis in turn.heard[:1]]

        taken_again = self._before is not None and not reply.wordless
        return bool(
            taken_again and reply.dialog and gist(reply.dialog.turn) == gist(self.dialog.turn)
        )

    def _speak(self, turn: Turn, opening: Audio | None = None) -> None:
        sounds: list[Audio | Future[Audio]] = [] if opening is None else [opening]
        if voice := self._voice:
            rest = sentences(turn.speech)[len(sounds) :]
            sounds += [self._executor.submit(voice.speak, sentence) for sentence in rest]
        self._playback = Playback(sounds)
        self._silence = 0.0
        self._may_consent = True

    def _watch_silence(self, *, deaf: bool) -> None:
        turn = self.dialog.turn
        # Time spent on noises counts, or a clatter could keep the call open for ever.
        waiting = self._playback.ended and not deaf
        self._silence = self._silence + FRAME_SECONDS if waiting else 0.0
        if self._draft or self._ear.is_open or self._keypad.pressed or self._inbox:
            return
        if self._playback.ended or self._playback.seconds >= SECOND_THOUGHT_SECONDS:
            self._before = None
        if self._before is None:
            self._ear.forget()
        self._ended = turn.done and self._playback.ended
        patience = CONSENT_SECONDS if turn.action == "announce" else SILENCE_SECONDS
        if not self._voice:
            patience += READING_SECONDS * len(turn.prompt)
        if self._silence >= patience and not turn.done and not self._ear.stirring:
            doubtful = turn.action == "announce" and not self._may_consent
            self._prepare(WORDLESS if doubtful else Silence())

    def _play(self) -> Audio:
        try:
            return self._playback.next_frame()
        except VoiceDialerError as error:
            self._on_problem(str(error))
            self._playback = Playback()
            self._may_consent = False
            return QUIET
