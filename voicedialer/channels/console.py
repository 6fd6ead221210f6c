"""A dialog in plain text, from typed lines or from recordings."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from voicedialer.dialog import Dialog, Recognizer
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.recordings import read_recording
from voicedialer.text import printable
from voicedialer.turns import CallerTurn, Heard, Keys, Silence, Turn

_KEYS = re.compile(r"[0-9*]+#|[012*]")


def typed_turn(line: str) -> CallerTurn:
    """An empty line is silence. Digits that end in #, or a lone 0, 1, 2 or *, are keys."""
    text = line.strip()
    if _KEYS.fullmatch(text):
        return Keys(text)
    return Heard.typed(text) if text else Silence()


def show(turn: Turn) -> None:
    print(printable(turn.prompt), flush=True)


def complain(problem: VoiceDialerError | str) -> None:
    print(f"voicedialer: {printable(str(problem))}", file=sys.stderr)


def converse(dialog: Dialog) -> None:
    """Until the dialog or the input ends."""
    show(dialog.turn)
    while not dialog.turn.done:
        print("> " * sys.stdin.isatty(), end="", flush=True)
        if not (line := sys.stdin.buffer.readline()):
            return
        try:
            show(dialog.respond(typed_turn(line.decode(sys.stdin.encoding, "replace"))))
        except VoiceDialerError as error:
            complain(error)


def _show_with_words(turn: Turn) -> None:
    if turn.understood:
        words = turn.heard[0].text or "(no words)" if turn.heard else "(silence)"
        print(f"> {printable(words)}")
    show(turn)


def replay(
    dialog: Dialog,
    recognizer: Recognizer,
    files: Sequence[Path],
    write: Callable[[Turn], None] = _show_with_words,
) -> None:
    """Each file is one turn. One that can't be read is reported, and the dialog goes on."""
    write(dialog.turn)
    unread = 0
    for done, file in enumerate(files):
        if dialog.turn.done:
            complain(f"the call ended with {len(files) - done} of the recordings unplayed")
            break
        try:
            write(dialog.respond(recognizer.recognize(read_recording(file), dialog.listening)))
        except VoiceDialerError as error:
            complain(error)
            unread += 1
    if unread:
        raise VoiceDialerError(f"{unread} of the {len(files)} recordings could not be played")
    if dialog.turn.action == "announce":  # The caller has nothing more to say.
        write(dialog.respond(Silence()))
