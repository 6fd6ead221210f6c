"""The first tables: calls, and their turns."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    instant = sa.DateTime(timezone=True)
    op.create_table(
        "calls",
        sa.Column("id", sa.String(32), primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("channel", "caller", "worker")),
        *(sa.Column(name, instant, nullable=False, index=True) for name in ("started", "seen")),
        sa.Column("outcome", sa.Text),
    )
    call = sa.ForeignKey("calls.id", ondelete="CASCADE")
    op.create_table(
        "turns",
        sa.Column("call", sa.String(32), call, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("at", instant, nullable=False),
        sa.Column("reply_seconds", sa.Float),
        sa.Column("spoken", sa.Boolean, nullable=False),
        sa.Column("callee", sa.Text),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("words", "record")),
        sa.Column("audio", sa.LargeBinary),
    )
