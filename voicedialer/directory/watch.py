"""Picks up a changed source while calls go on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from voicedialer.directory.listings import Directory
from voicedialer.directory.load import load_directory
from voicedialer.directory.settings import DirectorySettings
from voicedialer.errors import VoiceDialerError


@contextmanager
def watching(
    settings: DirectorySettings,
    on_change: Callable[[Directory], None],
    on_problem: Callable[[str], None],
    current: Directory | None = None,
) -> Iterator[None]:
    """Both callbacks run on the watcher's thread. `current` is the directory now in use."""
    stop = threading.Event()

    def watch(digest: str) -> None:
        while not stop.wait(5):
            try:
                directory = load_directory(settings)
            except VoiceDialerError as error:
                on_problem(str(error))
                continue
            if directory.digest != digest:
                digest = directory.digest
                on_change(directory)

    digest = (current or load_directory(settings)).digest
    threading.Thread(target=watch, args=[digest], daemon=True).start()
    try:
        yield
    finally:
        stop.set()
