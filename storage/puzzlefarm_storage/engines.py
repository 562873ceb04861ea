"""Parses a database's URL, and builds an SQLAlchemy engine with our timeouts and transaction settings."""

import os
import re
import socket
import sqlite3
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlalchemy import URL, Connection, Engine, NullPool, Select, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from puzzlefarm.errors import BadInput
from puzzlefarm.records import json_text
from puzzlefarm_storage.locks.postgresql import limits_statement

WRITES = "puzzlefarm_writes"
"""The execution option of a transaction that will write."""
SNAPSHOT = "puzzlefarm_snapshot"
"""The execution option of a transaction that sees one moment."""
PATIENT = "puzzlefarm_patient"
"""The execution option of a transaction that is exempt from the server's idle and lock timeouts."""
BACKEND = "puzzlefarm_backend"
"""The key in a connection's `info` for the id of the PostgreSQL process that serves its transaction."""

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
}
_TRANSACTION_SETTINGS = (
    # Until it has analysed new rows, PostgreSQL would sort them all for each page instead of using an index.
    "SET LOCAL enable_sort = off;"
    # The sorts that remain are small, but their inflated cost estimates would trigger JIT compilation.
    " SET LOCAL jit = off"
)
_AROUND_HOSTS = re.compile(r"(postgres[\w+]*://(?:[^:/]*(?::[^@]*)?@)?)([^/?]*)(.*)", re.DOTALL)
_HOST_AND_PORT = re.compile(r"(?:\[([^]@]+)]|([^:@]*))(?::([0-9]*))?")


def parse_url(text: str) -> URL:
    """Parse an SQLite or PostgreSQL URL. Raise `BadInput` for anything else."""
    # Errors never quote the text: in a malformed URL any part may be the password.
    try:
        url = _read_url(text.strip())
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


def _read_url(text: str) -> URL:
    """Parse a URL, moving a list of hosts or a socket's folder from libpq's place to the query string."""
    parts = _AROUND_HOSTS.fullmatch(text)
    if parts is None or not {",", "%"} & set(parts[2]):
        return make_url(text)
    hosts, ports = [], []
    for address in parts[2].split(","):
        found = _HOST_AND_PORT.fullmatch(address)
        if found is None:
            raise ValueError("not a host and a port")
        hosts.append(unquote(found[1] or found[2]))
        ports.append(found[3] or "")
    url = make_url(parts[1] + parts[3]).update_query_dict({"host": ",".join(hosts)})
    return url.update_query_dict({"port": ",".join(ports)}) if any(ports) else url


def engine_for(url: URL, pooled: bool = True) -> Engine:
    options: dict[str, Any] = {"hide_parameters": True, "json_serializer": json_text}
    if not pooled:
        options["poolclass"] = NullPool
    if url.drivername == "sqlite":
        engine = create_engine(url, connect_args={"timeout": _SQLITE_BUSY_SECONDS}, **options)
        event.listen(engine, "connect", _set_up_sqlite)
        event.listen(engine, "begin", _begin_in_sqlite)
        return engine
    arguments: dict[str, Any] = {
        key: value for key, value in _POSTGRESQL_OPTIONS.items() if key not in url.query
    }
    # SQLAlchemy refuses lists of hosts that libpq takes, such as several that share a port.
    arguments |= {
        key: url.query[key]
        for key in ("host", "port")
        if "," in url.query.get("host", "") and key in url.query
    }
    url = url.difference_update_query(arguments).set(drivername="postgresql+psycopg")
    # Behind a pooler each transaction may get another session, so we keep no state in a session.
    # Autocommit is on only so that `_begin_in_postgresql` can send BEGIN itself.
    arguments |= {"prepare_threshold": None, "autocommit": True}
    engine = create_engine(url, connect_args=arguments, use_native_hstore=False, **options)
    event.listen(engine, "do_connect", _name_this_process)
    event.listen(engine, "begin", _begin_in_postgresql)
    return engine


def _name_this_process(dialect: object, record: object, _: object, arguments: dict[str, Any]) -> None:
    """Set the name that others show while they wait for our locks.

    The host goes last, because the server truncates long names.
    """
    command = " ".join(["puzzlefarm", *filter(str.isalpha, sys.argv[1:2])])
    arguments["fallback_application_name"] = f"{command}, pid {os.getpid()} on {socket.gethostname()}"


def _begin_in_postgresql(connection: Connection) -> None:
    """Begin a transaction and set its timeouts in one message, so a process cannot stall in between."""
    options = connection.get_execution_options()
    begin = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY" if options.get(SNAPSHOT) else "BEGIN"
    bounds = limits_statement(bool(options.get(WRITES)), bool(options.get(PATIENT)))
    driver: Any = connection.connection.driver_connection
    try:
        cursor = driver.execute(f"{begin}; {_TRANSACTION_SETTINGS}; {bounds}")
    except BaseException:
        # The pool's other connections were most likely lost with this one.
        connection.invalidate()
        connection.engine.dispose()
        raise
    while cursor.nextset():
        pass
    connection.info[BACKEND] = cursor.fetchone()[0]


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None
    connection.text_factory = _LENIENT_TEXT
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    # Some builds overwrite every freed page with zeros, which would write all staged results twice.
    connection.execute("PRAGMA secure_delete = FAST")
    connection.execute("PRAGMA cache_size = -32000")


def plain_rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Return a query's rows straight from the driver, which takes half the time.

    A boolean may come back as 0 or 1. SQLite's text is decoded strictly first, which is faster, and leniently
    if that fails.
    """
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
    writes = connection.get_execution_options().get(WRITES)
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
