"""A watermark on each game: the rules fingerprint under which its puzzles up to a number were checked."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("games", sa.Column("verified_to", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("games", sa.Column("verified_under", sa.Text(), nullable=False, server_default=""))
