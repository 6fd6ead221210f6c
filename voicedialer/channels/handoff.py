"""Hands a transfer to the program that this machine uses for tel: and sip: links."""

import os
import re
import subprocess
import sys
from contextlib import suppress

from voicedialer.errors import VoiceDialerError

REFUSAL_SECONDS = 2.0
"""An opener that is still running by then has found a program, and is waiting for it to end."""

_DIALLABLE = re.compile(r"(tel|sips?):[\w+*%.;=@:\[\]-]+", re.ASCII)


def hand_off(uri: str) -> None:
    """`uri` is as `directory.numbers.uri` makes it. This may take REFUSAL_SECONDS."""
    if not _DIALLABLE.fullmatch(uri):
        raise VoiceDialerError(f"can't dial {uri!r}: it is not a tel: or sip: address")
    scheme = uri.partition(":")[0]
    unhandled = VoiceDialerError(
        f"can't dial {uri}: no program opens {scheme}: links here; install a softphone"
        + (" and xdg-utils" if sys.platform == "linux" else "")
    )
    try:
        opened = _open(uri)
    except OSError as error:
        raise unhandled from error
    if not opened:
        raise unhandled


def _open(uri: str) -> bool:
    # Not `webbrowser`, which would give the link to a browser, even one that takes the terminal.
    if sys.platform == "win32":
        os.startfile(uri)
        return True
    opener = subprocess.Popen(
        ["open" if sys.platform == "darwin" else "xdg-open", uri],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # The call outlives the dialer.
    )
    with suppress(subprocess.TimeoutExpired):
        opener.wait(REFUSAL_SECONDS)
    return not opener.returncode
