"""A rough English pronunciation, one character to a sound, so that Carrie and Kerry compare alike.

Metaphone and Soundex drop the vowels, and then too many of 50,000 names collide. This keeps them in
three classes: A (cat, pet), I (kit, fleece) and O (lot, goose, cut).
"""

import re
from functools import lru_cache

_VOWEL = "[aeiouy]"
_MANNERS = str.maketrans("pbdkgfvTSjmrwYIO", "tttttsssssnlllAA", " h")
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"^(kn|gn|pn)", "n"),
        (r"^wr|^rh", "r"),
        (r"^ps", "s"),
        (r"^x", "s"),
        (r"^ma?c(?=[ckgq])", "ma"),
        (r"^mc", "mak"),
        (r"^sean$", "shon"),
        (r"^geo(?=ff)", "je"),
        (r"mb$", "m"),
        (r"(?<=m)p(?=[st])", ""),
        (r"(?<=ste)ph(?=en)", "v"),
        (r"ph|pf", "f"),
        (r"^th(?=om|eres)", "t"),
        (r"th", "T"),
        (r"ch(?=[rl])|(?<=ni)ch(?=ol)|(?<=mi)ch(?=ael)|ck|cq|que$", "k"),
        (r"t?sch|t?ch|sh|cz|sz|[cst]i(?=[ao])", "S"),
        (r"qu", "kw"),
        (r"x", "ks"),
        (r"s?c(?=[eiy])|z", "s"),
        (r"[cq]", "k"),
        (r"dg|(?<!g)g(?=[ey])", "j"),
        (r"(?<=.)gh", ""),
        (r"dt", "t"),
        (r"wh", "w"),
        (rf"(?<=.)h(?!{_VOWEL})|(?<=[^aeiouy])h", ""),
        (rf"(?<={_VOWEL})([^aeiouy]+)e(?=s?$)", r"\1"),
        (rf"^y(?={_VOWEL})", "Y"),
        (rf"[aeo]w(?!{_VOWEL})|au|eau|eu", "O"),
        (rf"(?<=[^aeiouy])[aeiouy](?=r(?!{_VOWEL}|r))", "A"),
        (r"(?<=...)[aeiouy](?=[nlms]+$)", "A"),
        (r"ee|ea|ie|ey$|ei|[iy]", "I"),
        (r"[ou][aeouI]*", "O"),
        (r"[ae][aeI]*", "A"),
        (r"(.)\1+", r"\1"),
    ]
]


@lru_cache(maxsize=1 << 17)
def _word_key(word: str) -> str:
    for pattern, sound in _RULES:
        word = pattern.sub(sound, word)
    return word


def manner_key(sounds: str) -> str:
    """A sound key with only the manner of each sound, which is what noise leaves most whole."""
    return sounds.translate(_MANNERS)


def sound_key(text: str) -> str:
    """The sounds of a folded text, with its word breaks."""
    return " ".join(map(_word_key, text.split()))
