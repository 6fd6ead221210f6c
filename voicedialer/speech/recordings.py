"""One utterance from a sound file, at any sample rate and with any number of channels."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from voicedialer.dialog import RATE, Audio
from voicedialer.errors import VoiceDialerError

LONGEST_SECONDS = 30


def read_recording(path: Path) -> Audio:
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            if (seconds := sound.frames / sound.samplerate) > LONGEST_SECONDS:
                raise VoiceDialerError(
                    f"the recording {path} lasts {seconds:,.0f} seconds; "
                    f"one turn may last {LONGEST_SECONDS} at most"
                )
            samples = sound.read(dtype="float32", always_2d=True).mean(axis=1)
    except OSError as error:
        raise VoiceDialerError(f"can't open the recording {path}: {error.strerror}") from error
    except (soundfile.LibsndfileError, ValueError) as error:
        cause = (
            "is empty" if path.is_file() and not path.stat().st_size else "can't be read as sound"
        )
        raise VoiceDialerError(
            f"the recording {path} {cause}; WAV, FLAC, Ogg and MP3 files work"
        ) from error
    if not len(samples):
        raise VoiceDialerError(f"the recording {path} is empty")
    if not np.isfinite(samples).all():
        raise VoiceDialerError(f"the recording {path} is damaged: some samples are not numbers")
    return np.asarray(soxr.resample(samples, sound.samplerate, RATE), np.float32)
