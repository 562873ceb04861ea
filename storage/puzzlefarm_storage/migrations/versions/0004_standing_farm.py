"""Health and load as processes report them, searches, clock times, what is kept, and frozen slots."""

from collections import Counter, defaultdict
from datetime import date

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
    op.add_column("jobs", sa.Column("keep", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("collections", sa.Column("keep_ahead", sa.BigInteger(), nullable=True))
    for column in ("plan_since", "keep_from", "salt", "top_up_failure"):
        op.add_column("collections", sa.Column(column, sa.Text(), nullable=True))
    op.add_column("slots", sa.Column("frozen_rules", sa.Text(), nullable=True))
    _restore_plans()


def _restore_plans() -> None:
    """Give each calendar the recipes by which its gaps are judged, and the date from which they hold."""
    collections = sa.table(
        "collections", sa.column("name"), sa.column("plan", sa.JSON()), sa.column("plan_since")
    )
    slots = sa.text(
        "SELECT date, recipe FROM slots WHERE collection = :name AND retired_at IS NULL ORDER BY date, place"
    )
    connection = op.get_bind()
    for name, plan in connection.execute(sa.select(collections.c.name, collections.c.plan)).all():
        if "week" in plan:
            days = defaultdict(list)
            for day, recipe in connection.execute(slots, {"name": name}):
                days[date.fromisoformat(day)].append(recipe)
            week = _whole_week(list(plan["week"].values()), days)
            since = next((str(day) for day in days if days[day] == week[day.weekday()]), None)
            its_row = collections.update().where(collections.c.name == name)
            connection.execute(its_row.values(plan_since=since))
            if week != list(plan["week"].values()):
                connection.execute(its_row.values(plan={"week": dict(zip(plan["week"], week, strict=True))}))


def _whole_week(recipes: list[list[str]], days: dict[date, list[str]]) -> list[list[str]]:
    """Format 0003 kept only the last command's recipes. Put back any that it left out of the earlier ones."""

    def has_more(day: date, weekday: int) -> bool:
        return bool(recipes[weekday]) and Counter(days[day]) > Counter(recipes[weekday])

    if last := max((day for day in days if has_more(day, day.weekday())), default=None):
        latest = {day.weekday(): day for day in days if day <= last}
        for weekday in range(7):
            if has_more(day := latest.get(weekday, last), weekday):
                recipes[weekday] = days[day]
    return recipes
