"""What rooms and telephone lines do to speech."""

import numpy as np
import soxr
from scipy.signal import butter, fftconvolve, lfilter, sosfilt

RATE = 16_000
BABBLE_SECONDS = 40


class Noises:
    """Babble made from the given speech, forwards and backwards, and coloured noise."""

    def __init__(self, speech: list[np.ndarray], rng: np.random.Generator) -> None:
        self._rng = rng
        self._babbles = [self._babble(speech, int(rng.integers(4, 12))) for _ in range(16)]

    def _babble(self, speech: list[np.ndarray], talkers: int) -> np.ndarray:
        length, direction = BABBLE_SECONDS * RATE, self._rng.choice([1, -1, -1])
        picks = self._rng.integers(len(speech), size=(talkers, BABBLE_SECONDS))
        tracks = [np.resize(np.concatenate([speech[n] for n in row]), length) for row in picks]
        return np.sum(tracks, axis=0)[::direction]

    def babble(self, length: int) -> np.ndarray:
        track = self._babbles[self._rng.integers(len(self._babbles))]
        start = self._rng.integers(len(track) - length)
        return track[start : start + length]

    def coloured(self, length: int) -> np.ndarray:
        noise = lfilter([1], [1, -self._rng.uniform(0, 0.99)], self._rng.standard_normal(length))
        time = np.arange(length) / RATE
        if self._rng.random() < 0.3:  # A machine that throbs, or things that clatter.
            noise *= np.exp(self._rng.uniform(0, 2) * np.sin(self._rng.uniform(2, 40) * time))
        if self._rng.random() < 0.2:  # A hum or a whistle.
            pitch = np.exp(self._rng.uniform(4, 8)) * (1 + self._rng.uniform(-0.1, 0.1) * time)
            noise += self._rng.uniform(0.5, 4) * noise.std() * np.sin(2 * np.pi * pitch * time)
        return noise

    def any(self, length: int) -> np.ndarray:
        return self.babble(length) if self._rng.random() < 0.7 else self.coloured(length)


def mixed(speech: np.ndarray, level: float, noise: np.ndarray, snr_db: float) -> np.ndarray:
    return speech + noise * (level / noise.std() / 10 ** (snr_db / 20))


def telephone(audio: np.ndarray, low: float = 300, high: float = 3400) -> np.ndarray:
    """Through a band-pass filter and 8-bit mu-law, at 8 kHz."""
    band = sosfilt(butter(4, [low, high], "band", fs=RATE, output="sos"), audio)
    narrow = soxr.resample(band, RATE, 8_000).clip(-1, 1)
    codes = np.round(np.log1p(255 * np.abs(narrow)) / np.log(256) * 127)
    return np.sign(narrow) * np.expm1(codes / 127 * np.log(256)) / 255


def room(audio: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    length = int(rng.uniform(0.08, 0.5) * RATE)
    echoes = rng.standard_normal(length) * np.exp(-7 * np.arange(length) / length)
    echoes *= rng.uniform(0.1, 0.8) / np.linalg.norm(echoes)
    echoes[0] = 1
    return fftconvolve(audio, echoes)[: len(audio)]


def microphone(audio: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through a random, gentle tilt and resonance."""
    return lfilter([1, *rng.uniform(-0.45, 0.45, 2)], [1, *rng.uniform(-0.45, 0.45, 2)], audio)
