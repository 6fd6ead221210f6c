"""Logs turns until some are in the database and more are on their way, then kills itself."""

import os
import signal
import sys

from tests.calllog.scripts import GREETING, eventually
from voicedialer.calllog.log import CallLog
from voicedialer.calllog.settings import LogSettings

if __name__ == "__main__":
    settings = LogSettings(folder=sys.argv[1], url=sys.argv[2] or None)
    with CallLog(settings) as log:
        record = log.begin("sip")
        record.turn(GREETING)
        eventually(lambda: not any(settings.home.glob("*/*.json")))
        for _ in range(149):
            record.turn(GREETING)
        print(150, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
