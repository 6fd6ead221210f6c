"""The [log] section of the settings."""

from voicedialer.section import Section


class LogSettings(Section):
    keep_audio: bool = False
