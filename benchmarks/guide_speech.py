"""Speak the requests of guide.py, given a JSON list of [voice, text, file]. Needs Piper."""

import json
import random
import sys
from functools import cache
from pathlib import Path

import soundfile

sys.path.append(str(Path(__file__).parents[1] / "training"))
import speakers

load = cache(lambda voice: speakers.load(voice, random.Random(0)))
for voice, text, file in json.load(sys.stdin):
    soundfile.write(file, speakers.trimmed(load(voice)(text, 1.0)), speakers.RATE)
