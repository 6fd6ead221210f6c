"""Whether a programme is of a genre, or about a topic.

A category in the listings settles it. Otherwise the title or the description must hold the topic's
words, and the sentence encoder must agree, since Reservoir Dogs is not about dogs. The encoder sees
only the programmes that one search reaches, so nothing is embedded when the guide starts.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache

from voicedialer.guide.schedule import Programme
from voicedialer.language import grammar
from voicedialer.language.encoder import Vectors, load_encoder
from voicedialer.language.numerals import in_words

FILM = "film"
SHORTEST_FILM = 65
"""In minutes."""
MOST_EMBEDDED = 120
"""For one search. Beyond this many, a programme only counts as mentioning the topic."""
EMBEDDED_WORDS = 60

_YEAR_OF_A_FILM = re.compile(r"\((?:19|20)\d\d\)")
_CREDITS_OF_A_FILM = re.compile(r"^(19|20)\d\d\. |\b(starring|stars?)\b[^.]{,80}, (19|20)\d\d\.")
"""As in "1975. Action." and "Western starring John Wayne, 1959."."""
_FILM_CHANNEL = re.compile(r"film|movie|cinema", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:ies|(?<=[sxzho])es|(?<!s)s|ing|y|e)$")
_SMALL_WORDS = frozenset({"of", "the", "a", "in", "my", "and"})


class Match(IntEnum):
    NONE = 0
    MENTION = 1
    """The words are there, but the programme seems to be about something else."""
    DESCRIBED = 2
    """Its description is about the topic. That is wrong often enough for the guide to say so."""
    SURE = 3


class Genres:
    """What the listings' categories and texts say of their programmes."""

    def __init__(self, programmes: Sequence[Programme]) -> None:
        listed = {genre for programme in programmes for genre in programme.genres}
        self._category_words = {genre: in_words(genre) for genre in listed}
        self.categories = set(self._category_words.values()) - {""}
        self._folded: dict[str, str] = {}

    def categories_of(self, genre: str) -> set[str]:
        """Return the categories, as the listings write them, that stand for this genre."""
        row = grammar.load("guide")["genres"].get(genre, {})
        names = grammar.phrases([row.get("said", ""), row.get("category", "")]) if row else [genre]
        return {
            category
            for category, words in self._category_words.items()
            if any(f" {name} " in f" {words} " for name in names)
        }

    def folded(self, text: str) -> str:
        """Listings repeat their texts, so each is folded once."""
        if text not in self._folded:
            self._folded[text] = in_words(text)
        return self._folded[text]

    def text_of(self, programme: Programme) -> str:
        parts = (programme.title, programme.episode, programme.description)
        return " | ".join(map(self.folded, parts))

    def words_of(self, programmes: Iterable[Programme]) -> set[str]:
        return {word for text in set(map(self.text_of, programmes)) for word in text.split()}


def is_film(programme: Programme) -> bool:
    """Whether it looks like a film, in listings that don't say so or that file films as drama."""
    if programme.title.endswith(")") and _YEAR_OF_A_FILM.fullmatch(programme.title[-6:]):
        return True
    if programme.is_numbered or programme.episode:
        return False
    if _CREDITS_OF_A_FILM.search(programme.description):  # The news may cut it into short parts.
        return True
    if programme.minutes < SHORTEST_FILM:
        return False
    if (programme.year and programme.actors) or _FILM_CHANNEL.search(programme.channel):
        return "shopping" not in programme.title.lower()
    is_labelled = programme.title.lower().startswith(("film:", "movie:"))
    return is_labelled or bool(_YEAR_OF_A_FILM.search(programme.description))


def year_of(programme: Programme) -> int | None:
    """Return when it was made, which some listings give only in the title or the description."""
    written = _YEAR_OF_A_FILM.search(f"{programme.title} {programme.description}")
    written = written or _CREDITS_OF_A_FILM.search(programme.description)
    return programme.year or (int(re.findall(r"\d{4}", written[0])[-1]) if written else None)


class GenreTest:
    """One genre or topic, for the length of one search."""

    def __init__(self, genre: str, genres: Genres, least_similarity: float) -> None:
        self._genre, self._genres, self._least_similarity = genre, genres, least_similarity
        self._row = grammar.load("guide")["genres"].get(genre, {})
        self._categories = genres.categories_of(genre)
        self._within = genres.categories_of(self._row["within"]) if "within" in self._row else set()
        first, last = [int(genre)] * 2 if genre.isdigit() else self._row.get("years", (1, 0))
        self._years = range(first, last + 1)
        self._patterns = _patterns(genre)
        self._similarities: dict[str, float] = {}

    def match(self, programme: Programme) -> Match:
        if not self._categories.isdisjoint(programme.genres):
            return Match.SURE
        if self._genre == FILM:
            return Match.SURE if is_film(programme) else Match.NONE
        if _holds(self._row.get("titles"), self._genres.folded(programme.title)):
            return Match.SURE
        if self._years and (year := year_of(programme)):
            return Match.SURE if year in self._years else Match.NONE
        # Where the listings have this category, they have said that the programme is not of it.
        is_filed = self._categories and programme.genres and not self._row.get("loose")
        if is_filed and not is_film(programme):
            return Match.NONE
        if self._within and programme.genres and self._within.isdisjoint(programme.genres):
            return Match.NONE
        return self._match_words(programme)

    def _match_words(self, programme: Programme) -> Match:
        row, folded = self._row, self._genres.folded
        title = folded(programme.title)
        if _holds(row.get("channels"), folded(programme.channel)):
            return Match.SURE
        people = (*programme.actors, *programme.presenters, *programme.directors)
        if not row and any(folded(name).endswith(f" {self._genre}") for name in people):
            return Match.SURE
        if not self._is_in(title if row.get("by_title") else self._genres.text_of(programme)):
            return Match.NONE
        if row.get("plain") or (row.get("plain_in_films") and is_film(programme)):
            return Match.SURE
        if "within" in row and not self._within and not self._is_in(title):
            return Match.MENTION  # Coverage of a sport has it in the title.
        similarity = self._similarity(programme)
        if similarity < self._least_similarity:
            return Match.MENTION
        is_sure = self._is_in(title) or similarity >= 2 * self._least_similarity
        return Match.SURE if is_sure else Match.DESCRIBED

    def _is_in(self, text: str) -> bool:
        return all(pattern.search(text) for pattern in self._patterns)

    def _similarity(self, programme: Programme) -> float:
        """A film's title says little of its subject, so only its description is compared."""
        title = "" if is_film(programme) else f"{programme.title}."
        words = f"{title} {programme.description}".split()
        text = " ".join(words[:EMBEDDED_WORDS])
        if text not in self._similarities and len(self._similarities) < MOST_EMBEDDED:
            topic = _embedded(f"A programme about {self._genre}")
            self._similarities[text] = float(_embedded(text) @ topic)
        return self._similarities.get(text, 0.0)


@lru_cache(maxsize=4096)
def _embedded(text: str) -> Vectors:
    vector: Vectors = load_encoder().embed([text])[0]
    return vector


def _patterns(genre: str) -> list[re.Pattern[str]]:
    """A known genre needs one of its words. Any other needs all of them, with any ending."""
    if row := grammar.load("guide")["genres"].get(genre):
        return [_any_phrase(row.get("words", row["said"]))]
    stems = [_ENDING.sub("", word) for word in in_words(genre).split() if word not in _SMALL_WORDS]
    return [
        re.compile(rf"\b{stem}(?:s|es|ies|ing|ers?|y|e|ians?|ese)?\b") for stem in stems or [genre]
    ]


@cache
def _any_phrase(template: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(in_words, grammar.phrases([template])))})s?\b")


def _holds(template: str | None, text: str) -> bool:
    return template is not None and _any_phrase(template).search(text) is not None
