"""From a database's URL to an engine that behaves well under faults."""

import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Select, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from puzzlefarm.errors import BadInput
from puzzlefarm.records import json_text

WRITES = "puzzlefarm_writes"
"""The execution option of a transaction that will write."""

_FORMS = "Write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"
_SQLITE_BUSY_SECONDS = 60
# One row of damaged text must not make its whole page unreadable.
_LENIENT_TEXT = partial(str, encoding="utf-8", errors="replace")

_POSTGRESQL_OPTIONS = {
    "connect_timeout": 5,
    # A cut-off server must become an error, not an endless wait.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
    # In a database that was created with no encoding, text would otherwise come back as bytes.
    "client_encoding": "utf8",
    "application_name": "puzzlefarm",
}
_SESSION_SETTINGS = (
    # A frozen client would otherwise keep its locks.
    "-c idle_in_transaction_session_timeout=10s"
    # Until it has analysed new rows, PostgreSQL would sort them all for each page that an index has in order.
    " -c enable_sort=off"
    # The sorts that remain are small, but now look costly enough to compile.
    " -c jit=off"
)


def parse_url(text: str) -> URL:
    # The text is never quoted: in a malformed URL there is no telling which part is the password.
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise BadInput(f"The database's URL cannot be read. {_FORMS}.") from None
    if url.get_backend_name() == "sqlite":
        if url.host or url.database in (None, "", ":memory:"):
            raise BadInput(f"The database's URL names no file. {_FORMS}.")
        return URL.create("sqlite", database=str(Path(url.database or "").expanduser()))
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise BadInput(f"The bank cannot be kept in {url.get_backend_name()}. {_FORMS}.")
    if "@" in f"{url.host}{url.database}":
        raise BadInput("The database's URL has a second @. In a password, write it as %40.")
    return url.set(drivername="postgresql")


def engine_for(url: URL) -> Engine:
    options: dict[str, Any] = {"hide_parameters": True, "json_serializer": json_text}
    if url.drivername == "sqlite":
        engine = create_engine(url, connect_args={"timeout": _SQLITE_BUSY_SECONDS}, **options)
        event.listen(engine, "connect", _set_up_sqlite)
        event.listen(engine, "begin", _begin_in_sqlite)
        return engine
    arguments = {key: value for key, value in _POSTGRESQL_OPTIONS.items() if key not in url.query}
    arguments["options"] = f"{_SESSION_SETTINGS} {url.query.get('options', '')}".strip()
    return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=arguments, **options)


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None
    connection.text_factory = _LENIENT_TEXT
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -32000")


def plain_rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """As the driver gives them, which takes half the time. A truth value may be 0 or 1."""
    driver: Any = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        driver.text_factory = str
        try:
            with suppress(sqlite3.OperationalError, DBAPIError), connection.execute(query) as result:
                return list(result.cursor.fetchall())
        finally:
            driver.text_factory = _LENIENT_TEXT
    with connection.execute(query) as result:
        return list(result.cursor.fetchall())


def _begin_in_sqlite(connection: Connection) -> None:
    # A transaction that reads first and asks for the write lock later can lose updates, or fail.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get(WRITES) else "BEGIN"
    )
