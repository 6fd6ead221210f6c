"""Picks up a changed source while calls go on, and never swaps a good directory for half of one."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from voicedialer.directory.listings import Directory
from voicedialer.directory.load import Loaded, load
from voicedialer.directory.settings import DirectorySettings, is_url
from voicedialer.errors import VoiceDialerError

POLL_SECONDS = 1.0
"""A file is read once two looks in a row find it the same."""
DOUBT_SECONDS = 60.0
"""How long a source that may be half written must stay as it is before it is believed."""
RETRY_SECONDS = 30.0
"""How soon a source that failed is tried again, though no file has changed."""
# A directory that loses both this share and this many of its listings may be half written.
LOST_SHARE = 0.1
LOST_LISTINGS = 5

_KEPT = "The last good directory stays in use"


class _Stamp(NamedTuple):
    version: tuple[int, int, int]
    size: int
    ends_line: bool


def _stamp(source: str) -> _Stamp | None:
    path = Path(source)
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            file.seek(max(0, status.st_size - 2))
            version = status.st_ino, status.st_mtime_ns, status.st_ctime_ns
            return _Stamp(version, status.st_size, b"\n" in file.read(2))
    except OSError:
        return None


class Watcher:
    """Looks at the sources each time it is polled. It has no thread and no clock of its own."""

    def __init__(
        self,
        settings: DirectorySettings,
        current: Directory,
        on_change: Callable[[Directory], None],
        on_problem: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._current = current
        self._on_change = on_change
        self._on_problem = on_problem
        self._files = [source for source in settings.sources if not is_url(source)]
        served = len(self._files) < len(settings.sources)
        self._refresh = settings.ldap.refresh_seconds if served else math.inf
        self._seen = self._believed = self._stamps()
        # A file may have changed since `current` was read, so the first poll reads it again.
        self._due = 0.0 if any(self._seen) else self._refresh
        self._doubted: tuple[str, float] | None = None
        self._said = ""

    def poll(self, now: float) -> None:
        """`now` is in seconds since the watcher was made."""
        stamps = self._stamps()
        if stamps != self._seen:
            self._seen, self._due = stamps, now
        elif now >= self._due:
            self._due = now + self._refresh
            try:
                loaded = load(self._settings, progress=False)
                if self._stamps() == stamps:
                    self._consider(loaded, now)
            except VoiceDialerError as error:
                self._due = min(self._due, now + RETRY_SECONDS)
                self._say(f"{_KEPT}: {error}")

    def _consider(self, loaded: Loaded, now: float) -> None:
        digest = loaded.directory.digest
        if loaded.cut_off:
            self._say(f"{_KEPT}: {self._changed()} ends in the middle of an entry.")
            return
        if digest != self._current.digest:
            if doubt := self._doubt(loaded):
                if not self._doubted or self._doubted[0] != digest:
                    self._doubted = digest, now + DOUBT_SECONDS
                if now < self._doubted[1]:
                    self._due = self._doubted[1]
                    wait = f"for {DOUBT_SECONDS:.0f} seconds, in case it is half written"
                    self._say(f"{_KEPT} {wait}: {self._changed()} {doubt}.")
                    return
            self._on_change(loaded.directory)
            self._current = loaded.directory
            if loaded.warning:
                self._say(loaded.warning)
        self._believed, self._doubted, self._said = self._seen, None, ""

    def _doubt(self, loaded: Loaded) -> str | None:
        """A file that was cut between two entries, or in a last field, is still well formed."""
        for old, new in zip(self._believed, self._seen, strict=True):
            if old and new and new.size < old.size and old.ends_line and not new.ends_line:
                return "has shrunk, and its last line is unfinished"
        before = len(self._current)
        if before - loaded.entries < max(LOST_LISTINGS, LOST_SHARE * before):
            return None
        old_names, new_names = _names(self._current), _names(loaded.directory)
        replaced = len(new_names - old_names) > len(new_names) / 2
        return None if replaced else f"leaves {len(loaded.directory):,} of {before:,} listings"

    def _changed(self) -> str:
        pairs = zip(self._files, self._believed, self._seen, strict=True)
        return ", ".join([file for file, old, new in pairs if old != new] or self._settings.sources)

    def _stamps(self) -> list[_Stamp | None]:
        return [_stamp(file) for file in self._files]

    def _say(self, problem: str) -> None:
        if problem != self._said:
            self._said = problem
            self._on_problem(problem)


def _names(directory: Directory) -> set[tuple[str, str]]:
    return set(zip(directory.columns["first_name"], directory.columns["last_name"], strict=True))


@contextmanager
def watching(
    settings: DirectorySettings,
    on_change: Callable[[Directory], None],
    on_problem: Callable[[str], None],
    current: Directory | None = None,
) -> Iterator[None]:
    """Both callbacks run on the watcher's thread. `current` is the directory now in use."""
    stop = threading.Event()
    current = current or load(settings, progress=False).directory
    watcher = Watcher(settings, current, on_change, on_problem)

    def watch() -> None:
        started = time.monotonic()
        while not stop.wait(POLL_SECONDS):
            try:
                watcher.poll(time.monotonic() - started)
            except Exception as error:  # If the thread died, every later change would be missed.
                on_problem(f"{_KEPT}: {error!r}")

    thread = threading.Thread(target=watch, name="directory-watch", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(POLL_SECONDS)  # A slow server or a long file does not hold up the exit.
