"""Read XMLTV listings, plain or gzipped. No DTD or entity is fetched, and none is expanded."""

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from voicedialer.errors import VoiceDialerError
from voicedialer.guide.schedule import Programme, Schedule
from voicedialer.text import printable

MOST_BYTES = 500_000_000
MOST_ENTRY_BYTES = 1_000_000
MOST_PROGRAMMES = 500_000
DEEPEST = 20
LONGEST_NAME = 200
LAST_PROGRAMME = timedelta(hours=1)
"""The length of a programme that has no stop, and nothing after it on its channel."""

_GZIP = b"\x1f\x8b"
_TIME = re.compile(r"((?:19|2\d)\d{6})((?:\d\d){0,3}) *([+-]\d\d:?\d\d|[A-Z]{1,4})?")
_ZONES = {"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def read_xmltv(path: Path) -> Schedule:
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
            return _schedule(_Entries(source))
    except DefusedXmlException as error:
        cause = f"the file declares XML entities, which are never expanded ({error})"
    except ParseError as error:
        cause = f"the XML is broken or cut short ({error})"
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"the gzip file is damaged or cut short ({error})"
    except OSError as error:
        cause = str(error.strerror)
    except (ValueError, LookupError) as error:
        cause = str(error)
    raise VoiceDialerError(f"can't read the listings {path}: {cause}")


class _Entries:
    """The children of <tv>, one at a time, within the limits of size and depth."""

    def __init__(self, source: BufferedIOBase) -> None:
        self._source = source
        self._read = self._entry_began = 0

    def read(self, size: int) -> bytes:
        data = self._source.read(size)
        self._read += len(data)
        if self._read > MOST_BYTES:
            raise ValueError(f"the XML is larger than {MOST_BYTES:,} bytes")
        if self._read - self._entry_began > MOST_ENTRY_BYTES:
            raise ValueError(f"one entry is larger than {MOST_ENTRY_BYTES:,} bytes")
        return data

    def __iter__(self) -> Iterator[Element]:
        events = iterparse(self, ("start", "end"))
        _, root = next(events)
        if root.tag != "tv":
            raise ValueError(f"it is not XMLTV, which begins with <tv>, but <{root.tag}>")
        depth = 0
        for event, element in events:
            depth += 1 if event == "start" else -1
            if depth > DEEPEST:
                raise ValueError(f"its elements are nested more than {DEEPEST} deep")
            if depth == 0:
                yield element
                root.clear()
                self._entry_began = self._read


def _schedule(entries: _Entries) -> Schedule:
    names: dict[str, list[str]] = {}
    by_channel: dict[str, list[Programme]] = defaultdict(list)
    problems, count = [], 0
    for entry in entries:
        if entry.tag == "channel":
            names[entry.get("id", "")] = list(_names(entry, "display-name"))
        elif entry.tag == "programme":
            if (count := count + 1) > MOST_PROGRAMMES:
                raise ValueError(f"it holds more than {MOST_PROGRAMMES:,} programmes")
            try:
                programme = _programme(entry)
                by_channel[programme.channel].append(programme)
            except ValueError as error:
                problems.append(f"programme {count}: {error}")
    if not by_channel:
        raise ValueError(problems[0] if problems else "it holds no programmes")
    channels: dict[str, list[str]] = {}
    programmes: list[Programme] = []
    for key in {**names, **by_channel}:
        known = names.get(key) or [_plain(key)[:LONGEST_NAME]]
        channels.setdefault(known[0], []).extend(known)
        programmes += _closed(by_channel[key], known[0])
    # Files that are merged from several sources repeat programmes.
    unique = {(p.channel, p.start, p.title): p for p in programmes}
    return Schedule(channels, list(unique.values()), tuple(problems))


def _programme(entry: Element) -> Programme:
    """Its channel is still the id, and without a stop it stops as it starts."""
    titles, channel = _names(entry, "title"), entry.get("channel")
    if not titles or not channel:
        raise ValueError("it has no channel" if titles else "it has no title")
    start = _time(entry.get("start", ""))
    return Programme(
        titles[0],
        channel,
        start,
        _time(stop) if (stop := entry.get("stop")) else start,
        _plain(entry.findtext("sub-title", "")),
        _plain(entry.findtext("desc", "")),
        _names(entry, "category"),
        tuple(name for cast in entry.findall("credits") for name in _names(cast, "actor")),
    )


def _closed(programmes: list[Programme], channel: str) -> Iterator[Programme]:
    """One channel's programmes. Those without a stop run until the next."""
    programmes.sort(key=lambda programme: programme.start, reverse=True)
    stop = later = None
    for programme in programmes:
        if programme.start != later:
            stop, later = later, programme.start
        own = programme.stop if programme.stop > programme.start else None
        end = own or stop or programme.start + LAST_PROGRAMME
        yield replace(programme, channel=channel, stop=end)


def _plain(text: str) -> str:
    return " ".join(printable(text).split())


def _names(entry: Element, tag: str) -> tuple[str, ...]:
    names = (_plain(child.text or "")[:LONGEST_NAME] for child in entry.findall(tag))
    return tuple(filter(None, names))


@lru_cache(maxsize=1 << 14)
def _time(text: str) -> datetime:
    """XMLTV lets a time stop short of the seconds, and takes one without a zone as UTC."""
    parts = _TIME.fullmatch(text.strip())
    if parts is None:
        raise ValueError(f"{text[:40]!r} is not a time like '20240131210000 +0100'")
    day, clock, zone = parts.groups("UTC")
    if zone.isalpha() and zone not in _ZONES:
        raise ValueError(f"the time zone of {text!r} is unknown or ambiguous; use an offset")
    offset = f"{_ZONES[zone]:+03}" if zone.isalpha() else zone
    try:
        return datetime.fromisoformat(f"{day}T{clock:0<6}{offset}").astimezone(UTC)
    except ValueError as error:
        raise ValueError(f"{text!r} is not a time: {error}") from error
