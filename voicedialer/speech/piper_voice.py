"""Piper's natural voices. Piper is under the GPL, so it is an optional extra."""

import json
import re
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
import soxr

from voicedialer.dialog import RATE, Audio
from voicedialer.errors import VoiceDialerError
from voicedialer.speech import hub

REPOSITORY = "rhasspy/piper-voices"
DEFAULT = "en_US-ljspeech-medium"

_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")


class PiperVoice:
    def __init__(self, voice: str) -> None:
        """`voice` is "piper" for the default, a published voice's name, or an .onnx file."""
        name = DEFAULT if voice == "piper" else voice
        if not (name.endswith(".onnx") or _NAME.fullmatch(name)):
            raise VoiceDialerError(
                f"there is no voice {voice!r}: use system, piper, a Piper voice's name "
                f"such as {DEFAULT}, or its .onnx file"
            )
        try:
            import piper
        except ImportError as error:
            raise VoiceDialerError(
                "the Piper voice is not installed: pip install 'voicedialer[piper]'"
            ) from error
        model, config = (
            Path(name + ending) if name.endswith(".onnx") else _fetch(name, f".onnx{ending}")
            for ending in ("", ".json")
        )
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the cores from recognition.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._voice = piper.PiperVoice(
                config=piper.PiperConfig.from_dict(json.loads(config.read_bytes())),
                session=onnxruntime.InferenceSession(model, options),
            )
        except Exception as error:  # onnxruntime's errors have no narrower base.
            raise VoiceDialerError(
                f"can't load the Piper voice {model}: it or {config.name} is missing or damaged"
            ) from error
        self._lock = Lock()

    def speak(self, text: str) -> Audio:
        with self._lock:  # Piper's phonemiser has global state.
            chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text)]
        audio = np.concatenate([np.zeros(0, np.float32), *chunks])
        return np.asarray(soxr.resample(audio, self._voice.config.sample_rate, RATE), np.float32)


def _fetch(name: str, ending: str) -> Path:
    file = _NAME.sub(r"\2/\1/\3/\4/\g<0>", name) + ending
    return hub.fetch(f"the Piper voice {name}", REPOSITORY, file)
