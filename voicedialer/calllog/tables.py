"""The tables as they are today. To change them, add a migration and name it in `REVISION`."""

from datetime import UTC, datetime

import sqlalchemy as sa

REVISION = "0001"
VERSION_TABLE = "call_log_version"


class Instant(sa.TypeDecorator[datetime]):
    """A moment in UTC. SQLite has no time zones, so it would store any other's digits as given."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


metadata = sa.MetaData()

calls = sa.Table(
    "calls",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("caller", sa.Text, nullable=False),
    sa.Column("worker", sa.Text, nullable=False),
    sa.Column("started", Instant, nullable=False, index=True),
    # The call's end, or until then the last sign of life from its worker.
    sa.Column("seen", Instant, nullable=False, index=True),
    sa.Column("outcome", sa.Text),
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("call", sa.ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("at", Instant, nullable=False),
    sa.Column("reply_seconds", sa.Float),
    sa.Column("spoken", sa.Boolean, nullable=False),
    # Two things are copied out of the record, so that listing and searching need not parse it.
    sa.Column("callee", sa.Text),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("audio", sa.LargeBinary),
)
