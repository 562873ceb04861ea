"""Health and load as processes report them, what keeps past figures true, searches, and clock times."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("workers", "schedulers"):
        op.add_column(table, sa.Column("broker", sa.Text(), nullable=False, server_default=""))
        op.add_column(table, sa.Column("fault", sa.JSON(), nullable=True))
    for table, columns in {
        "workers": ("silent_seconds", "busy_share", "database_share"),
        "jobs": ("wall_seconds", "seed_wall_seconds", "admission_seconds", "admitter_seconds"),
        "ranges": ("time_limit",),
    }.items():
        for column in columns:
            op.add_column(table, sa.Column(column, sa.Double(), nullable=False, server_default="0"))
    op.add_column("schedulers", sa.Column("sending_since", sa.Double(), nullable=True))
    op.add_column("jobs", sa.Column("live_at_end", sa.BigInteger(), nullable=True))
    for column in ("search", "nearest"):
        op.add_column("jobs", sa.Column(column, sa.JSON(), nullable=True))
    op.add_column("jobs", sa.Column("stock", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("tallies", sa.Column("curve_basis", sa.Text(), nullable=True))
    # An audit that is still to be made holds a hash that this format computes in another way. It would
    # accuse two sound workers, and dropping it loses no result.
    op.execute("DELETE FROM ranges WHERE kind = 'audit'")
    op.execute("UPDATE jobs SET seed_wall_seconds = seed_seconds")
