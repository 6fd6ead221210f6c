"""Piper's natural voices. Each is an ONNX model from phonemes to sound, and is run directly."""

import re
import textwrap
from pathlib import Path

import numpy as np
import onnxruntime
import soxr
from pydantic import BaseModel, PositiveInt, ValidationError

from voicedialer.dialog import RATE, Audio
from voicedialer.errors import VoiceDialerError
from voicedialer.speech import hub
from voicedialer.speech.reading import letter_to_sound
from voicedialer.speech.reading.notation import transcribe
from voicedialer.storage.cache import digest, source_digest

REPOSITORY = "rhasspy/piper-voices"
DEFAULT = "en_US-john-medium"

NOISE = 0.333
"""How much the sound varies by chance."""
SLOWNESS = 1.2
"""A caller can't guess a name, so its phonemes last this many times as long as is usual."""
RHYTHM_NOISE = 0.0
"""How much the phonemes' lengths vary by chance."""
LONGEST_RUN = 400
"""More phonemes are synthesised in parts, since the model's cost grows with their square."""

_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")
_START, _GAP, _END = "^", "_", "$"


class _Sound(BaseModel):
    sample_rate: PositiveInt


class _Espeak(BaseModel):
    voice: str


class _Description(BaseModel):
    """What is needed of the .onnx.json file beside a voice."""

    audio: _Sound
    espeak: _Espeak
    phoneme_id_map: dict[str, list[int]]
    num_speakers: int = 1


class PiperVoice:
    def __init__(self, voice: str) -> None:
        """`voice` is "piper" for the default, a published voice's name, or an .onnx file."""
        model, description = _files(DEFAULT if voice == "piper" else voice)
        damaged = VoiceDialerError(
            f"can't load the Piper voice {model}: it or {description.name} is missing or damaged"
        )
        try:
            self._description = _Description.model_validate_json(description.read_bytes())
        except (OSError, ValidationError) as error:
            raise damaged from error
        language = self._description.espeak.voice.lower()
        if not language.startswith("en"):
            raise VoiceDialerError(f"the Piper voice {model.name} does not speak English")
        self._is_british = not language.startswith("en-us")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are for recognition and other calls.
        try:
            self._session = onnxruntime.InferenceSession(model, options)
        except Exception as error:  # onnxruntime's errors have no narrower base.
            raise damaged from error
        code = source_digest(Path(__file__).parent, letter_to_sound.SHIPPED)
        self.identity = digest(str(model.resolve()), str(model.stat().st_mtime_ns), code)
        self.speak("Ready.")  # This loads the dictionary, so that the first caller need not wait.

    def speak(self, text: str, slowness: float = SLOWNESS) -> Audio:
        phonemes = transcribe(text, british=self._is_british)
        runs = textwrap.wrap(phonemes, LONGEST_RUN)
        sounds = (self._synthesise(run, slowness) for run in runs)
        audio = np.concatenate([np.zeros(0, np.float32), *sounds])
        rate = self._description.audio.sample_rate
        return np.asarray(soxr.resample(audio, rate, RATE), np.float32)

    def _synthesise(self, phonemes: str, slowness: float) -> Audio:
        numbers = self._description.phoneme_id_map
        symbols = _GAP.join([_START, *(each for each in phonemes if each in numbers), _END])
        sequence = [number for symbol in symbols for number in numbers.get(symbol, ())]
        inputs = {
            "input": np.array([sequence], np.int64),
            "input_lengths": np.array([len(sequence)], np.int64),
            "scales": np.array([NOISE, slowness, RHYTHM_NOISE], np.float32),
        }
        if self._description.num_speakers > 1:
            inputs["sid"] = np.zeros(1, np.int64)
        return np.asarray(self._session.run(None, inputs)[0]).ravel()


def _files(voice: str) -> tuple[Path, Path]:
    """The model and its description. A published voice is fetched the first time."""
    if voice.endswith(".onnx"):
        return Path(voice), Path(f"{voice}.json")
    name = _NAME.fullmatch(voice)
    if not name:
        raise VoiceDialerError(
            f"there is no voice {voice!r}: use system, piper, a Piper voice's name "
            f"such as {DEFAULT}, or its .onnx file"
        )
    locale, language, speaker, quality = name.groups()
    file = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    what = f"the Piper voice {voice}"
    return hub.fetch(what, REPOSITORY, file), hub.fetch(what, REPOSITORY, f"{file}.json")
