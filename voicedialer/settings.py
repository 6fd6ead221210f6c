"""All settings: one TOML file, overridden by the environment and then by flags."""

from pathlib import Path
from typing import Any

from pydantic_settings import BaseSettings, SettingsConfigDict

from voicedialer.calllog.settings import LogSettings
from voicedialer.channels.sip.settings import SipSettings
from voicedialer.dialer.settings import DialerSettings, SiteRules
from voicedialer.directory.settings import DirectorySettings
from voicedialer.speech.settings import SpeechSettings


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VOICEDIALER_", env_nested_delimiter="__")

    directory: DirectorySettings = DirectorySettings()
    speech: SpeechSettings = SpeechSettings()
    dialer: DialerSettings = DialerSettings()
    rules: SiteRules = SiteRules()
    sip: SipSettings = SipSettings()
    log: LogSettings = LogSettings()


def load_settings(file: Path | None = None, **flags: dict[str, Any]) -> Settings:
    """`flags` holds values by section, such as speech={"engine": "vosk"}. None means not given."""
    given: dict[str, Any] = {
        section: {key: value for key, value in values.items() if value is not None}
        for section, values in flags.items()
    }
    return Settings(**given)
