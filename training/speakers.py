"""Four families of speech synthesisers behind one call: text and pace in, 16 kHz samples out."""

import io
import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer

RATE = 16_000
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
ESPEAK_VARIANTS = ["m1", "m3", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2"]

Speaker = Callable[[str, float], np.ndarray]


def _session(path: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def _run(command: list[str]) -> np.ndarray:
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return soxr.resample(samples, rate, RATE)


def piper(name: str) -> Speaker:
    """`name` is Piper's own, such as en_US-john-medium."""
    stem = f"en/{name.replace('-', '/')}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json"))
    settings = PiperConfig.from_dict(json.loads(Path(config).read_text(encoding="utf-8")))
    voice = PiperVoice(session=_session(model), config=settings)

    def speak(text: str, pace: float) -> np.ndarray:
        chunks = list(voice.synthesize(text + ".", SynthesisConfig(length_scale=pace)))
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        return soxr.resample(samples, chunks[0].sample_rate, RATE)

    return speak


def flite(name: str) -> Speaker:
    def speak(text: str, pace: float) -> np.ndarray:
        stretch = ["--setf", f"duration_stretch={pace}"]
        text = text.replace("eigh,", "ay,").replace("eigh ", "ay ")
        return _run(["flite", "-voice", name, *stretch, "-t", text + ".", "-o", "/dev/stdout"])

    return speak


def espeak(accent: str, rng: random.Random) -> Speaker:
    def speak(text: str, pace: float) -> np.ndarray:
        voice = f"{accent}+{rng.choice(ESPEAK_VARIANTS)}"
        return _run(["espeak-ng", "-v", voice, "-s", str(round(160 / pace)), "--stdout", text])

    return speak


def kokoro(voices: list[Path], rng: random.Random) -> Speaker:
    """Each line is spoken by a new blend of two of the voices."""
    session = _session(hf_hub_download(KOKORO, "onnx/model.onnx"))
    tokenizer = Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text(encoding="utf-8")
    symbols = json.loads(tokenizer)["model"]["vocab"]
    styles = {voice: np.fromfile(voice, "f4").reshape(-1, 1, 256) for voice in voices}
    phonemizer = EspeakPhonemizer()

    def speak(text: str, pace: float) -> np.ndarray:
        main, other = rng.choices(voices, k=2)
        accent = "en" if main.name.startswith("b") else "en-us"
        sentences = phonemizer.phonemize(accent, text + rng.choice("...?"))
        ids = [0, *(symbols[s] for sentence in sentences for s in sentence if s in symbols), 0]
        blend = rng.uniform(-0.2, 0.3)
        style = (1 - blend) * styles[main][len(ids)] + blend * styles[other][len(ids)]
        inputs = {"input_ids": [ids], "style": style, "speed": np.array([1 / pace], "f4")}
        return soxr.resample(session.run(None, inputs)[0].ravel(), 24_000, RATE)

    return speak


def load(voice: str, rng: random.Random) -> Speaker:
    """`voice` is piper:NAME, flite:NAME, espeak:ACCENT, or kokoro:GLOB for its voice files."""
    family, _, name = voice.partition(":")
    if family == "kokoro":
        return kokoro(sorted(Path(name).parent.glob(Path(name).name)), rng)
    if family == "espeak":
        return espeak(name, rng)
    return {"piper": piper, "flite": flite}[family](name)


def trimmed(samples: np.ndarray) -> np.ndarray:
    """The samples at half of full scale, without the silence around them."""
    samples = 0.5 * samples / np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.005)
    return samples[max(loud[0] - 320, 0) : loud[-1] + 480]
