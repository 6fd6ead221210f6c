"""The machine's sound devices, through PortAudio."""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
import soxr

from voicedialer.dialog import RATE, Audio
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.frames import FRAME, FRAME_SECONDS

Kind = Literal["input", "output"]
Exchange = Callable[[Audio | None], Audio]
"""Given each recorded frame, or None where there is none, it returns the frame to play."""

BUFFER_SECONDS = 0.04
"""Less than this drops sound whenever the recogniser keeps the interpreter busy."""
RESERVE_SECONDS = 0.03

_NOUNS = {"input": "microphone", "output": "loudspeaker"}


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    kind: Kind
    rate: int
    channels: int
    is_default: bool

    @property
    def noun(self) -> str:
        return _NOUNS[self.kind]


def devices() -> list[Device]:
    """A device that both records and plays is listed once for each."""
    library = _portaudio()
    kinds: tuple[Kind, Kind] = ("input", "output")
    return [
        Device(
            found["index"],
            found["name"],
            kind,
            round(found["default_samplerate"]),
            found[f"max_{kind}_channels"],
            found["index"] == library.default.device[kind],
        )
        for kind in kinds
        for found in library.query_devices()
        if found[f"max_{kind}_channels"]
    ]


def find(kind: Kind, wanted: int | str | None) -> Device:
    """The device with this number or part of a name, or with None the system's choice."""
    name = str(wanted).casefold()
    fitting = [
        device
        for device in devices()
        if device.kind == kind
        if wanted is None
        or (str(device.number) == name if name.isdigit() else name in device.name.casefold())
    ]
    if fitting:
        return max(fitting, key=lambda one: (one.name.casefold() == name, one.is_default))
    if wanted is None:
        raise VoiceDialerError(f"there is no {_NOUNS[kind]}: plug one in")
    raise VoiceDialerError(
        f"there is no {_NOUNS[kind]} {wanted!r}: `voicedialer devices` lists those there are"
    )


def rescan() -> None:
    """PortAudio looks for devices only when it starts. No stream may be open."""
    library = _portaudio()
    library._terminate()
    library._initialize()


def open_stream(microphone: Device | None, loudspeaker: Device | None, exchange: Exchange) -> Any:
    """A running sounddevice stream, at RATE if the devices allow it and otherwise at their own.

    One stream serves both, which keeps the echo at a steady delay.
    """
    library = _portaudio()
    used = [device for device in (microphone, loudspeaker) if device]
    for rate in dict.fromkeys([RATE, *(device.rate for device in used)]):
        try:
            return _start(library, used, rate, Reframer(rate, exchange))
        except library.PortAudioError as error:
            cause = error.args[0]
    names = " and ".join(f"the {device.noun} {device.name!r}" for device in used)
    raise VoiceDialerError(f"can't open {names} ({cause}): `voicedialer devices` lists others")


class Reframer:
    """Turns a device's blocks, at its own rate, into frames and back."""

    def __init__(self, rate: int, exchange: Exchange) -> None:
        self._exchange = exchange
        self._inward = soxr.ResampleStream(rate, RATE, 1, quality="LQ")
        self._outward = soxr.ResampleStream(RATE, rate, 1, quality="LQ")
        self._recorded = self._to_play = np.zeros(0, np.float32)
        # Resamplers work in bursts, so playing starts only with something in hand.
        self._reserve = 0 if rate == RATE else round(rate * RESERVE_SECONDS)

    def swap(self, block: Audio, *, intact: bool) -> Audio:
        """As many samples to play as were recorded."""
        self._recorded = np.append(self._recorded, self._inward.resample_chunk(block))
        while len(self._recorded) >= FRAME:
            frame, self._recorded = self._recorded[:FRAME], self._recorded[FRAME:]
            reply = self._exchange(frame if intact else None)
            self._to_play = np.append(self._to_play, self._outward.resample_chunk(reply))
        if len(self._to_play) < len(block) + self._reserve:
            return np.zeros_like(block)
        self._reserve = 0
        played, self._to_play = self._to_play[: len(block)], self._to_play[len(block) :]
        return played


def _start(library: Any, used: list[Device], rate: int, reframer: Reframer) -> Any:
    def both(recorded: Any, played: Any, count: int, time: Any, status: Any) -> None:
        block = np.zeros(count, np.float32) if recorded is None else recorded[:, 0].copy()
        sound = reframer.swap(block, intact=recorded is not None and not status.input_overflow)
        if played is not None:
            played[:, 0] = sound

    numbers = [device.number for device in used]
    options = {
        "samplerate": rate,
        "blocksize": round(rate * FRAME_SECONDS),
        "channels": 1,  # PortAudio adapts to a device that has only more.
        "latency": BUFFER_SECONDS,
        "device": numbers if len(used) > 1 else numbers[0],
    }
    if len(used) > 1:
        stream = library.Stream(callback=both, **options)
    elif used[0].kind == "input":
        stream = library.InputStream(callback=lambda got, *rest: both(got, None, *rest), **options)
    else:
        stream = library.OutputStream(callback=lambda *given: both(None, *given), **options)
    try:
        stream.start()
    except library.PortAudioError:
        stream.close()
        raise
    return stream


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        remedy = "sudo apt install libportaudio2" if sys.platform == "linux" else "portaudio.com"
        raise VoiceDialerError(f"there is no sound without PortAudio: get it ({remedy})") from error
    if sys.platform == "linux":
        _hush_alsa()
    return sounddevice


@cache
def _hush_alsa() -> object:
    """ALSA would print each dropout across the screen. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler
