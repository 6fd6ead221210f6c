"""Every statement that changes the log. Each may be repeated without harm."""

import base64
import io
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from voicedialer.calllog.database import Database
from voicedialer.calllog.entries import Entry, TurnEntry
from voicedialer.calllog.records import callee, read_turn, words_heard
from voicedialer.calllog.tables import calls, turns
from voicedialer.dialog import RATE
from voicedialer.text import fold, printable

PURGE_BATCH = 500
"""How many calls are deleted at once, so that new turns never wait long behind old ones."""


def store(database: Database, entries: Sequence[Entry]) -> None:
    # Rows are locked in the order of their ids, so two workers can't deadlock.
    entries = sorted(entries, key=lambda entry: (entry.call, bool(entry.outcome), entry.at))
    call_rows = [_call_row(entry) for entry in {entry.call: entry for entry in entries}.values()]
    turn_rows = [_turn_row(entry, entry.turn) for entry in entries if entry.turn]
    with database.transaction() as connection:
        insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
        new = insert(calls)
        upsert = new.on_conflict_do_update(
            index_elements=[calls.c.id],
            set_={"seen": new.excluded.seen, "outcome": new.excluded.outcome},
            where=calls.c.outcome.is_(None)
            & (new.excluded.outcome.is_not(None) | (new.excluded.seen > calls.c.seen)),
        )
        if call_rows:
            connection.execute(upsert, call_rows)
        if turn_rows:
            connection.execute(insert(turns).on_conflict_do_nothing(), turn_rows)


def vouch_for(database: Database, ids: Sequence[str]) -> None:
    """Mark these calls as still going on. A killed worker's calls are known by the lack of it."""
    still_open = calls.c.id.in_(ids) & calls.c.outcome.is_(None)
    with database.transaction() as connection:
        connection.execute(calls.update().where(still_open).values(seen=datetime.now(UTC)))


def purge(database: Database, before: datetime) -> bool:
    """Delete some of the calls that began before then, and tell whether more may be left."""
    old = sa.select(calls.c.id).where(calls.c.started < before).limit(PURGE_BATCH)
    with database.transaction() as connection:
        return connection.execute(calls.delete().where(calls.c.id.in_(old))).rowcount == PURGE_BATCH


def _call_row(entry: Entry) -> dict[str, object]:
    return {
        "id": entry.call,
        "channel": entry.channel,
        "caller": entry.caller,
        "worker": entry.worker,
        "started": datetime.fromtimestamp(entry.started, UTC),
        "seen": datetime.fromtimestamp(entry.at, UTC),
        "outcome": entry.outcome,
    }


def _turn_row(entry: Entry, logged: TurnEntry) -> dict[str, object]:
    turn = read_turn(logged.record)
    name = callee(turn)
    searchable = (entry.caller, words_heard(turn), name or "", turn.number or "")
    return {
        "call": entry.call,
        "position": logged.position,
        "at": datetime.fromtimestamp(entry.at, UTC),
        "reply_seconds": logged.reply_seconds,
        "spoken": logged.spoken,
        "callee": name and printable(name),
        "words": fold(" ".join(searchable)),
        "record": logged.record,
        "audio": _flac(logged.audio) if logged.audio else None,
    }


def _flac(encoded: str) -> bytes:
    import soundfile  # Most logs keep no audio.

    file = io.BytesIO()
    soundfile.write(file, np.frombuffer(base64.b64decode(encoded), "<i2"), RATE, format="FLAC")
    return file.getvalue()
