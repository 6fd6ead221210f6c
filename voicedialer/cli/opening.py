"""From a command's flags to its settings."""

import shlex
import sys
from pathlib import Path
from typing import Any

from voicedialer.dialer.settings import Manager
from voicedialer.settings import Settings, load_settings
from voicedialer.speech.settings import Engine


def dialer_settings(
    file: Path | None,
    sources: list[str] | None,
    manager: Manager | None = None,
    policy: Path | None = None,
    engine: Engine | None = None,
    model: Path | None = None,
    **sections: dict[str, Any],
) -> Settings:
    return load_settings(
        file,
        directory={"sources": sources or None},
        dialer={"manager": manager, "policy": policy},
        speech={"engine": engine, "model": model},
        **sections,
    )


def command_line() -> str:
    """How this run was started, to be kept in the file that it makes."""
    return shlex.join(["voicedialer", *sys.argv[1:]])
