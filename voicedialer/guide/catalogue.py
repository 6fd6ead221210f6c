"""A schedule, indexed for the questions that the services ask of it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice, takewhile

from voicedialer.guide.names import channel_forms, unlabelled
from voicedialer.guide.numerals import in_words, key
from voicedialer.guide.schedule import Programme, Schedule
from voicedialer.guide.times import Window
from voicedialer.language import grammar

MOST_RESULTS = 30
SUBJECTS = ("title", "genre", "actor")

Index = dict[str, list[Programme]]


class Catalogue:
    """Every list of programmes is in order of start, with the main channels first."""

    def __init__(self, schedule: Schedule) -> None:
        self.channels = schedule.channels
        self._ranks = {name: n for n, name in enumerate(sorted(self.channels, key=_prominence))}
        self.programmes = self._ordered(schedule.programmes)
        self.begins = self.programmes[0].start
        self.ends = max(programme.stop for programme in self.programmes)
        self._longest = max(programme.stop - programme.start for programme in self.programmes)
        self.by_channel = self._index(lambda programme: [programme.channel])
        self.by_title = self._index(lambda programme: [programme.title])
        self.by_genre = self._index(lambda programme: programme.genres)
        self.by_actor = self._index(lambda programme: programme.actors)
        self._titles: dict[str, set[str]] = defaultdict(set)
        for title in self.by_title:
            self._titles[key(title)].add(title)
            self._titles[key(unlabelled(title))].add(title)
        self._title_words = {title: f" {in_words(title)} " for title in self.by_title}
        self._genre_words = {genre: f" {in_words(genre)} " for genre in self.by_genre}

    def find(self, slots: Mapping[str, str], window: Window) -> list[Programme]:
        """The programmes that fit every slot and are on in the window, earliest first."""
        for pool in self._pools(slots):
            if channel := slots.get("channel"):
                pool = [programme for programme in pool if programme.channel == channel]
            if found := list(islice(self._during(pool, window), MOST_RESULTS)):
                return found
        return []

    def latest(self, slots: Mapping[str, str]) -> list[Programme]:
        """The last programme that fits the title, genre and actor, if any does."""
        return next(filter(None, self._pools(slots)), [])[-1:]

    def network(self, channel: str) -> str | None:
        """The channel with programmes that this is a region of: BBC One, for BBC One Wales."""
        return next((name for name in self.by_channel if channel.startswith(name + " ")), None)

    def lineup(self, channel: str, window: Window) -> list[Programme]:
        """What a channel shows in the window or first after it, and what follows."""
        onwards = self._during(self.by_channel.get(channel, []), window._replace(end=None))
        return list(islice(onwards, MOST_RESULTS))

    def across(self, window: Window) -> list[Programme]:
        """The first programme of each channel in the window."""
        lineups = (self.by_channel.get(channel, []) for channel in self._ranks)
        firsts = (next(self._during(lineup, window), None) for lineup in lineups)
        return list(islice(filter(None, firsts), MOST_RESULTS))

    def _pools(self, slots: Mapping[str, str]) -> Iterator[list[Programme]]:
        """What fits the subjects: first by the whole title, then by titles that hold its words."""
        pools = []
        genre = slots.get("genre")
        if genre and (self.by_genre or not slots.keys() & {"title", "actor"}):
            pools.append(self._of_genre(genre))
        if actor := slots.get("actor"):
            pools.append(self.by_actor.get(actor) or self._mentioning(actor))
        if title := slots.get("title"):
            whole = self._merged(self.by_title, self._titles.get(key(title), ()))
            yield _common([whole, *pools])
            words = in_words(title)
            if (kind := words.removeprefix("the ")) in grammar.load("guide")["genres"]:
                pools.append(self._of_genre(kind))
            else:
                titles = _holding(self._title_words, [words])
                # Law & Order may mean one of its offshoots, but Friends is not Thomas and Friends.
                titles = {
                    t for t in titles if not whole or key(unlabelled(t)).startswith(key(title))
                }
                pools.append(self._merged(self.by_title, titles))
        yield _common(pools)

    def _of_genre(self, genre: str) -> list[Programme]:
        guide = grammar.load("guide")
        if self.by_genre:
            words = grammar.phrases(guide["genres"].get(genre, [])) or [genre]
            return self._merged(self.by_genre, _holding(self._genre_words, words))
        if sign := guide["genres_in_titles"].get(genre):
            return self._merged(self.by_title, filter(re.compile(sign).search, self.by_title))
        return []

    def _mentioning(self, name: str) -> list[Programme]:
        """Listings without credits name the stars in the description."""
        name = name.lower()
        return [programme for text, programme in self._descriptions if name in text]

    @cached_property
    def _descriptions(self) -> list[tuple[str, Programme]]:
        return [(p.description.lower().replace("'", ""), p) for p in self.programmes]

    def _during(self, programmes: list[Programme], window: Window) -> Iterator[Programme]:
        start, end = window.start.astimezone(UTC), (window.end or self.ends).astimezone(UTC)
        earliest = start if window.fresh else start - self._longest
        first = bisect_left(programmes, earliest, key=_start)
        later = (programmes[n] for n in range(first, len(programmes)))
        return (p for p in takewhile(lambda p: p.start <= end, later) if p.stop > start)

    def _index(self, keys: Callable[[Programme], Iterable[str]]) -> Index:
        index = defaultdict(list)
        for programme in self.programmes:
            for name in dict.fromkeys(keys(programme)):
                index[name].append(programme)
        return dict(index)

    def _merged(self, index: Index, names: Iterable[str]) -> list[Programme]:
        lists = [index[name] for name in names]
        if len(lists) == 1:
            return lists[0]
        return self._ordered({id(p): p for some in lists for p in some}.values())

    def _ordered(self, programmes: Iterable[Programme]) -> list[Programme]:
        return sorted(programmes, key=lambda p: (p.start, self._ranks[p.channel], p.title))


def _start(programme: Programme) -> datetime:
    return programme.start


def _prominence(channel: str) -> tuple[int, bool]:
    main, forms = grammar.load("guide")["channels"]["main"], dict(channel_forms(channel))
    if "+" in channel:
        return len(main), True
    return next((n for n, name in enumerate(main) if forms.get(name, 2) < 2), len(main)), False


def _holding(words_of: Mapping[str, str], phrases: Iterable[str]) -> set[str]:
    wanted = [f" {in_words(phrase)} " for phrase in phrases]
    return {name for phrase in wanted for name, words in words_of.items() if phrase in words}


def _common(pools: list[list[Programme]]) -> list[Programme]:
    common, *others = pools
    for other in others:
        members = set(map(id, other))
        common = [programme for programme in common if id(programme) in members]
    return common
