"""From a command's flags to its settings, and a dialer that follows its directory's changes."""

import shlex
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from voicedialer.api import Dialer
from voicedialer.dialer.settings import Manager
from voicedialer.directory.watch import watching
from voicedialer.settings import Settings, load_settings
from voicedialer.speech.settings import Engine
from voicedialer.text import printable


def dialer_settings(
    file: Path | None,
    sources: list[str] | None,
    manager: Manager | None = None,
    policy: Path | None = None,
    engine: Engine | None = None,
    model: Path | None = None,
) -> Settings:
    return load_settings(
        file,
        directory={"sources": sources or None},
        dialer={"manager": manager, "policy": policy},
        speech={"engine": engine, "model": model},
    )


def kept_current(dialer: Dialer) -> AbstractContextManager[object]:
    def complain(problem: str) -> None:
        print(f"voicedialer: {printable(problem)}", file=sys.stderr)

    return watching(dialer.settings.directory, dialer.use, complain)


def command_line() -> str:
    """How this run was started, to be kept in the file that it makes."""
    return shlex.join(["voicedialer", *sys.argv[1:]])
