"""The [speech] section of the settings."""

from pathlib import Path
from typing import Literal

from voicedialer.section import Section

Engine = Literal["moonshine", "vosk"]


class SpeechSettings(Section):
    engine: Engine = "moonshine"
    model: Path | None = None
    """The folder of the Vosk model."""
