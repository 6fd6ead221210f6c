"""The ways in which callers may name a listing."""

from collections.abc import Iterator
from functools import lru_cache

from voicedialer.text import fold

# How likely each form is to be used, relative to the name as it is listed.
ALIAS = 0.7
SHORTENED = 0.2
SURNAME_ALONE = 0.1
FIRST_NAME_ALONE = 0.05

PARTICLES = frozenset(
    ["al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le",
     "san", "st", "ten", "ter", "van", "von", "y", "zu"]
)  # fmt: skip


@lru_cache(maxsize=1 << 17)
def _ways(name: str) -> dict[str, float]:
    """A first or last name in full, and each word of it that could stand for it."""
    whole = fold(name)
    words = [word for word in whole.split() if len(word) > 1 and word not in PARTICLES]
    ways = dict.fromkeys(words, SHORTENED)
    if whole.startswith("st "):
        ways["saint" + whole[2:]] = 1.0
    return ways | {whole: 1.0} if whole else {}


def _forms(first: str, last: str, weight: float) -> Iterator[tuple[str, float]]:
    firsts, lasts = _ways(first), _ways(last)
    if not (firsts and lasts):
        yield from ((text, weight * share) for text, share in (firsts or lasts).items())
        return
    for given, given_share in firsts.items():
        yield given.replace(" ", ""), weight * given_share * FIRST_NAME_ALONE
        for surname, share in lasts.items():
            yield f"{given} {surname}", weight * given_share * share
    for surname, share in lasts.items():
        yield surname.replace(" ", ""), weight * share * SURNAME_ALONE


def spoken_forms(first: str, last: str, aliases: str, pronunciation: str) -> dict[str, float]:
    """Each folded form, with its weight. A first or last name alone is written as one word."""
    forms = list(_forms(first, last, 1.0))
    # A respelling's hyphens part syllables, not names.
    others = (
        [*aliases.split(";"), pronunciation.replace("-", "")] if aliases or pronunciation else []
    )
    for other in filter(None, map(str.strip, others)):
        given, _, surname = other.partition(" ")
        if surname and first:
            forms += _forms(given, surname, ALIAS)
        elif first:  # One word may be a nickname or a former surname.
            forms += [*_forms(other, last, ALIAS), *_forms(first, other, ALIAS)]
        else:
            forms += _forms("", other, ALIAS)
    return dict(sorted(forms, key=lambda form: form[1]) if others else forms)
