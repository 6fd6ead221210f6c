"""Nicknames, and which of them are sure enough to stand for the listed name."""

import json
from functools import cache, lru_cache

from nicknames import NickNamer

from voicedialer.language.matching import edits
from voicedialer.storage.files import POLICIES

OWN_NAMES = POLICIES / "own-names.json"
"""For each nickname, the longer names that it is too common a name in its own right to imply."""

nicknames = cache(NickNamer)


@cache
def _own_names() -> dict[str, str]:
    names: dict[str, str] = json.loads(OWN_NAMES.read_text(encoding="utf-8"))
    return names


@lru_cache(maxsize=4096)
def is_a_short_form(one: str, other: str) -> bool:
    """The table also links names that are merely related: Helen and Ellen, or Gary and Gareth."""
    short, long = sorted((one, other), key=len)
    if len(short) == len(long) or long not in nicknames().canonicals_of(short):
        return False
    if long in _own_names().get(short, "").split():
        return False
    if len(long) - len(short) > 1:
        return True
    is_mutual = long in nicknames().nicknames_of(short)
    return not is_mutual and bool(edits([short], [long])[0, 0] > 1)
