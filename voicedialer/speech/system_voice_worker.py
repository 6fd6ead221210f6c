"""A program that runs pyttsx3: each line of its input, in JSON, is a text and the file to write.

It has its own process because the drivers want the main thread, print, and can hang or crash.
"""

import json
import os
import sys
from pathlib import Path
from threading import Event

import pyttsx3

WORDS_A_MINUTE = 175


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # The espeak driver prints.
    engine = pyttsx3.init()
    engine.setProperty("rate", WORDS_A_MINUTE)
    finished = Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    for line in sys.stdin:
        text, path = json.loads(line)
        finished.clear()
        engine.save_to_file(text, path)
        engine.runAndWait()
        if engine.driver_name == "espeak":  # It may still be speaking, on a thread of its own.
            finished.wait()
        if not Path(path).exists():
            return
        print("written", file=replies, flush=True)


if __name__ == "__main__":
    main()
