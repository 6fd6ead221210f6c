"""The [sip] section of the settings."""

from voicedialer.section import Section


class SipSettings(Section):
    listen: str = "127.0.0.1:5060"
