"""The database's clock, the only one that leases trust."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Double, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import Session

from puzzlefarm_storage.bank import Bank


class Now(FunctionElement[float]):
    """Seconds since 1970, in SQL."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _in_sqlite(element: Now, compiler: Any, **options: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _in_postgresql(element: Now, compiler: Any, **options: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


_NOW = select(Now())


def now(session: Session) -> float:
    return session.connection().execute(_NOW).scalar_one()


def in_iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def time_of(bank: Bank) -> float:
    with bank.reading() as session:
        return now(session)
