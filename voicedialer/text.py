"""The one plain form in which words are compared, and the one in which they are shown."""

import re

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_SYMBOLS = str.maketrans({"&": " and ", "+": " plus ", "@": " at ", "%": " percent "})
_WORDS = re.compile(r"[a-z0-9]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def fold(text: str) -> str:
    """Lower-case ASCII words and single spaces: "Łukasz O'Kerr-Li" is "lukasz okerr li"."""
    plain = text if text.isascii() else anyascii(text)
    return " ".join(_WORDS.findall(_APOSTROPHES.sub("", plain.lower())))


def written(text: str) -> str:
    """Folded, with words for the symbols that are read aloud."""
    return fold(text.translate(_SYMBOLS))


def printable(text: str) -> str:
    """The text without the control characters that could steer a terminal."""
    return _CONTROLS.sub(" ", text)
