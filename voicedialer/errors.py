"""The one exception that users are meant to see."""


class VoiceDialerError(Exception):
    """Bad input or a missing part. The message names the cause and is shown as it is."""
