"""A program that runs pyttsx3: each line of its input, in JSON, is a text and the file to write.

It has its own process because the drivers want the main thread, print, and can hang or crash.
"""

import json
import os
import sys

import pyttsx3

WORDS_A_MINUTE = 175


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # The espeak driver prints.
    engine = pyttsx3.init()
    engine.setProperty("rate", WORDS_A_MINUTE)
    for line in sys.stdin:
        engine.save_to_file(*json.loads(line))
        if engine.driver_name == "espeak":
            # `runAndWait` can return before the file exists, or cancel the next utterance.
            # The driver's own loop ends when the file is written.
            engine.proxy.startLoop(True)
        else:
            engine.runAndWait()
        print("written", file=replies, flush=True)


if __name__ == "__main__":
    main()
