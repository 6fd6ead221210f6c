"""The files in grammars/, and their templates: "(can|could) I speak [to]" is four phrases."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from voicedialer.errors import VoiceDialerError
from voicedialer.storage.files import GRAMMARS
from voicedialer.text import fold

_MARKS = re.compile(r"([()\[\]|])")


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((GRAMMARS / f"{name}.toml").read_text(encoding="utf-8"))


def expand(template: str) -> list[str]:
    """Every folded phrase that the template allows."""
    # Each open bracket sets aside the earlier choices around it, and the texts that lead up to it.
    outer: list[tuple[list[str], list[str]]] = []
    earlier: list[str] = []
    texts = [""]
    for part in _MARKS.split(template):
        if part in ("(", "["):
            outer.append((earlier, texts))
            earlier, texts = [], [""]
        elif outer and part == "|":
            earlier, texts = earlier + texts, [""]
        elif outer and part in (")", "]"):
            choices = earlier + texts + ([""] if part == "]" else [])
            earlier, before = outer.pop()
            texts = [start + choice for start in before for choice in choices]
        else:
            texts = [text + part for text in texts]
    if outer:
        raise VoiceDialerError(f"a bracket is never closed in the phrase {template!r}")
    return list(dict.fromkeys(map(fold, texts)))


def phrases(templates: Iterable[str]) -> list[str]:
    return [phrase for template in templates for phrase in expand(template) if phrase]


def meanings(table: dict[str, list[str]]) -> dict[str, str]:
    """From a table of each meaning's templates to the meaning of each phrase."""
    return {phrase: key for key, templates in table.items() for phrase in phrases(templates)}
