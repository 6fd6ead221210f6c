"""The [directory] section of the settings."""

from voicedialer.files import SAMPLE_DIRECTORY
from voicedialer.section import Section


class DirectorySettings(Section):
    sources: tuple[str, ...] = (str(SAMPLE_DIRECTORY),)
    region: str = "US"
