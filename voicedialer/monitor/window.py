"""The Textual application that every screen is shown in: its colours, and how it is left."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import ClassVar

from rich.terminal_theme import TerminalTheme
from rich.text import Text
from textual.app import App
from textual.binding import Binding
from textual.color import Color
from textual.screen import Screen
from textual.theme import Theme
from textual.widgets import Static

_STDERR = 2

BACKGROUND, FOREGROUND = "#11161d", "#d9e0e8"
# Black, red, green, yellow, blue, magenta, cyan and white, which `figures` asks for by name.
_PALETTE = ("#2c3644", "#f2777a", "#7fd992", "#f2c76e", "#6ea8f2", "#c99bd9", "#62c3e6", FOREGROUND)


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def run_window(first_screen: Callable[[], Screen[None]]) -> None:
    with _drawing_undisturbed():
        window = Window(first_screen)
        signal.signal(signal.SIGTERM, lambda *_: window.exit())  # It restores the terminal.
        window.run()
    if window.return_code:
        sys.exit(window.return_code)


@contextmanager
def _drawing_undisturbed() -> Iterator[None]:
    """Textual draws on standard error, where ALSA and other C libraries also print. Part them."""
    stream, descriptor = sys.__stderr__, os.dup(_STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere, redirect_stderr(sys.stdout):
            os.dup2(nowhere.fileno(), _STDERR)
            sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
            yield
    finally:
        sys.__stderr__ = stream  # type: ignore[misc]
        os.dup2(descriptor, _STDERR)
        os.close(descriptor)


class Caption(Static):
    """Text that is drawn again only when it changes, and takes no room while it is empty."""

    def show(self, text: Text) -> None:
        self.display = bool(text)
        if text != self.content:
            self.update(text, layout=len(text) != len(str(self.content)))


def show_captions(screen: Screen[None], **texts: Text) -> None:
    """Set captions by their ids."""
    for name, text in texts.items():
        screen.query_one(f"#{name}", Caption).show(text)


class Window(App[None]):
    CSS_PATH = "window.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar = [Binding("ctrl+c", "quit", "Quit", priority=True)]

    def __init__(self, first_screen: Callable[[], Screen[None]]) -> None:
        super().__init__()
        self._first_screen = first_screen
        self.register_theme(
            Theme(
                name="voicedialer",
                primary=_PALETTE[6],
                accent=_PALETTE[6],
                success=_PALETTE[2],
                warning=_PALETTE[3],
                foreground=FOREGROUND,
                background=BACKGROUND,
                surface="#1b232e",
                panel=_PALETTE[0],
            )
        )
        self.theme = "voicedialer"
        back, fore, *colours = (Color.parse(c).rgb for c in (BACKGROUND, FOREGROUND, *_PALETTE))
        self.ansi_theme_dark = TerminalTheme(back, fore, colours)

    def on_mount(self) -> None:
        self.push_screen(self._first_screen())
