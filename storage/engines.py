"""From a database's URL to an engine that behaves well under faults."""

import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from puzzlefarm.errors import BadInput
from puzzlefarm.records import json_text

WRITES = "puzzlefarm_writes"
"""The execution option of a transaction that will write."""

_FORMS = "Write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"
_SQLITE_BUSY_SECONDS = 60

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
# A frozen client would otherwise keep its locks.
_IDLE_LIMIT = "-c idle_in_transaction_session_timeout=10s"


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
    arguments["options"] = f"{_IDLE_LIMIT} {url.query.get('options', '')}".strip()
    return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=arguments, **options)


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None
    # One row of damaged text must not make its whole page unreadable.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -32000")


def _begin_in_sqlite(connection: Connection) -> None:
    # A transaction that reads first and asks for the write lock later can lose updates, or fail.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get(WRITES) else "BEGIN"
    )
