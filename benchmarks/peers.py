# /// script
# dependencies = [
#   "faster-whisper", "huggingface_hub", "jellyfish", "numpy", "onnxruntime", "platformdirs",
#   "pocketsphinx", "rapidfuzz", "soundfile", "soxr", "tokenizers==0.23.3", "torch", "transformers",
# ]
# ///
"""The baseline dialer with another recogniser's ears: peers.py TOOLS PEER --directory FILE

TOOLS is the folder of peer_dialer.py. PEER is whisper-base, whisper-small or pocketsphinx.
"""

import csv
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import platformdirs
import soundfile
import soxr

WHISPER_PROMPT = "Mary Olsen. Darnell Whitaker. Lucia Brandt."
"""Whisper writes a name more often if it follows names."""


def samples(path):
    audio, rate = soundfile.read(path, dtype="float32")
    return soxr.resample(audio, rate, 16_000)


def converted(name):
    folder = platformdirs.user_cache_path("voicedialer-benchmarks") / name
    if not folder.exists():
        files = ["--copy_files", "tokenizer.json", "preprocessor_config.json"]
        options = ["--model", f"openai/{name}", "--output_dir", folder, "--quantization", "int8"]
        subprocess.run(
            ["ct2-transformers-converter", *options, *files], check=True, stdout=sys.stderr
        )
    return str(folder)


def whisper(name):
    """In CTranslate2, its fastest engine on a CPU: 8 bits, English, a beam of five."""
    sys.modules["torch"] = sys.modules["transformers"] = None  # Only the converter needs them.
    from faster_whisper import WhisperModel

    model = WhisperModel(converted(name), "cpu", compute_type="int8", cpu_threads=1)
    settings = {"language": "en", "beam_size": 5, "temperature": 0, "max_new_tokens": 24}
    settings |= {"initial_prompt": WHISPER_PROMPT, "without_timestamps": True}
    settings |= {"no_speech_threshold": None}
    return lambda path: " ".join(
        part.text for part in model.transcribe(samples(path), **settings)[0]
    )


def pocketsphinx(directory):
    """Its own English model, with a grammar of exactly the listed names, weighted by their counts.

    flite gives the pronunciations that its dictionary lacks.
    """
    from pocketsphinx import Decoder

    with directory.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    surnames = defaultdict(Counter)
    for row in rows:
        surnames[row["first_name"].lower()][row["last_name"].lower()] += 1
    decoder = Decoder(lm=None, loglevel="FATAL", bestpath=False)
    for word in sorted({*surnames, *(last for some in surnames.values() for last in some)}):
        if not decoder.lookup_word(word):
            phones = subprocess.run(
                ["t2p", word], capture_output=True, text=True, check=True
            ).stdout
            phones = re.sub(r"\d|pau", "", phones).replace("ax", "ah").upper()
            decoder.add_word(word, " ".join(phones.split()), update=False)
    arcs = []
    for state, (first, some) in enumerate(surnames.items(), 2):
        arcs.append((0, state, some.total() / len(rows), first))
        arcs += [(state, 1, count / some.total(), last) for last, count in some.items()]
    decoder.add_fsg("names", decoder.create_fsg("names", 0, 1, arcs))
    decoder.activate_search("names")

    def transcribe(path):
        decoder.start_utt()
        decoder.process_raw((samples(path) * 32_767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        return decoder.hyp().hypstr if decoder.hyp() else ""

    return transcribe


if __name__ == "__main__":
    tools, peer = sys.argv[1:3]
    del sys.argv[1:3]
    sys.path.insert(0, tools)
    import peer_dialer

    peer_dialer.transcribe = (
        whisper(peer) if "whisper" in peer else pocketsphinx(Path(sys.argv[-1]))
    )
    peer_dialer.main()
