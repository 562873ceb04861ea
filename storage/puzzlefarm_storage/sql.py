"""SQL that differs between SQLite and PostgreSQL: inserts, and reading the clock.

Leases use only the database's clock, because the machines' clocks may disagree.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from sqlalchemy import Double, Table, literal
from sqlalchemy import select as select_columns
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import Session

from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.tables import BankModel


def encode_rows(session: Session, rows: Sequence[tuple[Any, ...]]) -> Sequence[Any]:
    """Put each row in the form that `insert_encoded` sends. Values must be text, numbers, bytes or None."""
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        return rows
    from psycopg.copy import Copy, FileWriter  # A bank in a file never loads this driver.

    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, Copy(cursor, binary=False, writer=FileWriter(text := BytesIO())) as copy:
        for row in rows:
            copy.write_row(row)
    return text.getvalue().splitlines(keepends=True)


def insert_encoded(session: Session, table: Table, columns: Sequence[str], rows: Sequence[Any]) -> None:
    """Insert rows in bulk. Encoding them is a step of its own, so that it can come before a lock is taken."""
    if not rows:
        return
    connection = session.connection()
    names = ", ".join(f'"{name}"' for name in columns)
    if connection.dialect.name == "sqlite":
        placeholders = ", ".join("?" * len(columns))
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({placeholders})", rows)
        return
    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
        copy.write(b"".join(rows))


def insert_rows(session: Session, table: Table, columns: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
    insert_encoded(session, table, columns, encode_rows(session, rows))


def insert_unless_there(session: Session, row: BankModel) -> bool:
    """Insert a row unless its key exists, and return whether it did. Concurrent calls are safe."""
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    statement = dialect.insert(type(row)).values(row.model_dump()).on_conflict_do_nothing()
    return session.connection().execute(statement.returning(literal(1))).first() is not None


class Now(FunctionElement[float]):
    """The SQL expression for the database's time, in seconds since 1970."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _in_sqlite(element: Now, compiler: Any, **options: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _in_postgresql(element: Now, compiler: Any, **options: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


_NOW = select_columns(Now())


def now(session: Session) -> float:
    """Return the database's time, in seconds since 1970."""
    return session.connection().execute(_NOW).scalar_one()


def in_iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def time_of(bank: Bank) -> float:
    """Return the database's time, using a transaction of its own."""
    with bank.reading() as session:
        return now(session)
