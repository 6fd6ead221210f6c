"""Calls as the log holds them, for the monitor, the reports and `voicedialer fit`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

import sqlalchemy as sa

from voicedialer.calllog import writing
from voicedialer.calllog.courier import HEARTBEAT_SECONDS
from voicedialer.calllog.database import Database
from voicedialer.calllog.entries import INTERRUPTED, LIVE
from voicedialer.calllog.records import read_turn
from voicedialer.calllog.settings import LogSettings
from voicedialer.calllog.spool import Spool, warn
from voicedialer.calllog.tables import calls, turns
from voicedialer.errors import VoiceDialerError
from voicedialer.text import fold
from voicedialer.turns import Turn

PRESUMED_DEAD = timedelta(seconds=6 * HEARTBEAT_SECONDS)
"""An open call whose worker has been silent for this long was interrupted."""
MOST_SEARCH_WORDS = 20
PAGE = 200
"""How many calls are in memory at once while the whole log is read."""


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    channel: str
    caller: str
    worker: str
    started: datetime
    seen: datetime
    """When the call ended, or was last known to be going on."""
    outcome: str
    turns: int
    callee: str | None
    """The listing that the call's last turn was about."""

    @property
    def seconds(self) -> float:
        return ((datetime.now(UTC) if self.live else self.seen) - self.started).total_seconds()

    @property
    def live(self) -> bool:
        return self.outcome == LIVE


@dataclass(frozen=True, slots=True)
class LoggedTurn:
    turn: Turn
    at: datetime
    reply_seconds: float | None = None
    spoken: bool = False
    """Whether the turn answers speech, and not keys, typed words or silence."""


@dataclass(frozen=True, slots=True)
class LoggedCall:
    summary: Summary
    logged: tuple[LoggedTurn, ...]

    @property
    def outcome(self) -> str:
        return self.summary.outcome

    @property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(each.turn for each in self.logged)


@dataclass(frozen=True, slots=True)
class Selection:
    """Which calls are meant. By default, all."""

    since: datetime | None = None
    until: datetime | None = None
    search: str = ""
    """Words that must each be in the caller, what was heard, a callee, a number or the outcome."""


EVERYTHING = Selection()


class Reader:
    """A context manager. Opening it first stores what stopped processes left in the spool."""

    def __init__(self, settings: LogSettings) -> None:
        self._database = Database(settings)
        try:
            Spool(settings, warn).deliver(lambda entries: writing.store(self._database, entries))
        except (VoiceDialerError, OSError) as error:  # One who may only read can still do that.
            warn(f"the latest calls may be missing: {error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def latest(self, limit: int, selection: Selection = EVERYTHING) -> list[Summary]:
        """Every live call, and then the latest `limit` others. Both are newest first."""
        query = _summaries(selection).order_by(calls.c.started.desc(), calls.c.id)
        live = _is_live()
        found = self._fetch(query.where(live)) + self._fetch(query.where(~live).limit(limit))
        return list({each.id: each for each in found}.values())  # One may end between the queries.

    def totals(self, selection: Selection = EVERYTHING) -> Counter[str]:
        """The number of calls with each outcome."""
        outcome = sa.select(_outcome()).where(*_conditions(selection)).subquery().c.outcome
        with self._database.transaction() as connection:
            rows = connection.execute(sa.select(outcome, sa.func.count()).group_by(outcome))
            return Counter(dict(rows.all()))

    def call(self, prefix: str) -> LoggedCall:
        """The one call whose id begins so."""
        begins_so = calls.c.id.startswith(fold(prefix) or "?", autoescape=True)
        found = self._fetch(_summaries(EVERYTHING).where(begins_so).limit(2))
        if len(found) != 1:
            how_many = "more than one" if found else "no"
            raise VoiceDialerError(f"{how_many} call in the log has an id that begins {prefix!r}")
        return self.with_turns(found)[0]

    def past_calls(self, selection: Selection = EVERYTHING) -> Iterator[LoggedCall]:
        """The calls that are over, oldest first, each with its turns in order."""
        order = (calls.c.started, calls.c.id)
        query = _summaries(selection).where(~_is_live()).order_by(*order).limit(PAGE)
        page = self._fetch(query)
        while page:
            yield from self.with_turns(page)
            page = self._fetch(query.where(sa.tuple_(*order) > (page[-1].started, page[-1].id)))

    def with_turns(self, summaries: Sequence[Summary]) -> list[LoggedCall]:
        query = (
            sa.select(*turns.c["call", "record", "at", "reply_seconds", "spoken"])
            .where(turns.c.call.in_([each.id for each in summaries]))
            .order_by(turns.c.call, turns.c.position)
        )
        logged = defaultdict(list)
        with self._database.transaction() as connection:
            for call, record, at, reply_seconds, spoken in connection.execute(query):
                logged[call].append(LoggedTurn(read_turn(record), at, reply_seconds, spoken))
        return [LoggedCall(each, tuple(logged[each.id])) for each in summaries]

    def recordings(self, call: str) -> dict[int, bytes]:
        """The caller's kept speech, as FLAC files, by the position of the turn that answers it."""
        kept = (turns.c.call == call) & turns.c.audio.is_not(None)
        with self._database.transaction() as connection:
            rows = connection.execute(sa.select(turns.c.position, turns.c.audio).where(kept))
            return dict(rows.all())

    def _fetch(self, query: sa.Executable) -> list[Summary]:
        with self._database.transaction() as connection:
            return [Summary(*row) for row in connection.execute(query)]


def _is_live() -> sa.ColumnElement[bool]:
    return calls.c.outcome.is_(None) & (calls.c.seen > datetime.now(UTC) - PRESUMED_DEAD)


def _outcome() -> sa.Label[str]:
    otherwise = sa.func.coalesce(calls.c.outcome, INTERRUPTED)
    return sa.case((_is_live(), LIVE), else_=otherwise).label("outcome")


def _summaries(selection: Selection) -> sa.Select[*tuple[object, ...]]:
    its_turns = turns.c.call == calls.c.id
    last_callee = sa.select(turns.c.callee).where(its_turns).order_by(turns.c.position.desc())
    return sa.select(
        *calls.c["id", "channel", "caller", "worker", "started", "seen"],
        _outcome(),
        sa.select(sa.func.count()).where(its_turns).scalar_subquery(),
        last_callee.limit(1).scalar_subquery(),
    ).where(*_conditions(selection))


def _conditions(selection: Selection) -> Iterator[sa.ColumnElement[bool]]:
    if selection.since:
        yield calls.c.started >= selection.since
    if selection.until:
        yield calls.c.started < selection.until
    for word in fold(selection.search).split()[:MOST_SEARCH_WORDS]:
        in_a_turn = sa.exists().where(turns.c.call == calls.c.id, turns.c.words.contains(word))
        yield (calls.c.channel == word) | _outcome().contains(word) | in_a_turn
