"""A handle on the database: transactions that are safe to fork beside, and failures in plain words."""

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Engine, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from puzzlefarm.errors import BadInput
from puzzlefarm.passwords import without_passwords
from storage.database_faults import DiskFault as DiskFault
from storage.database_faults import postgresql_fault, sqlite_fault
from storage.engines import WRITES, engine_for, parse_url


class NoBank(BadInput):
    """The URL is fine, but nothing has been stored there yet."""


class Bank:
    """Use `storage.schema.open_bank`, which also makes sure that the database is a bank."""

    def __init__(self, url: str | Path) -> None:
        parsed = URL.create("sqlite", database=str(url)) if isinstance(url, Path) else parse_url(url)
        self.file = Path(parsed.database or "") if parsed.drivername == "sqlite" else None
        self.name = str(self.file or without_passwords(parsed.render_as_string()))
        self.engine = engine_for(parsed)
        self._writer = self.engine.execution_options(**{WRITES: True})
        _open_banks.add(self)

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction(self.engine)

    def writing(self) -> AbstractContextManager[Session]:
        return self._transaction(self._writer)

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """A read that sees one moment, however long it takes."""
        with self.reading() as session:
            if not self.file:
                session.connection().execute(
                    text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                )
                session.connection().execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            yield session

    def stand_alone(self) -> None:
        """Make an SQLite file that needs no log beside it, and so can be read from read-only storage."""
        with self.explaining(), closing(self.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA journal_mode = DELETE")

    def __enter__(self) -> "Bank":
        return self

    def __exit__(self, *_: object) -> None:
        """Closing the last connection folds SQLite's log into the file, which can then be copied alone."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        with self.explaining(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the driver's failures into errors for users. Faults in our own SQL pass through."""
        try:
            with _sqlite_in_use if self.file else nullcontext():
                yield
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            explained = (sqlite_fault if self.file else postgresql_fault)(self.name, cause)
            if explained is None:
                raise
            raise explained from None


# A child that is forked while another thread is in an SQLite transaction stays locked out for good.
_sqlite_in_use = threading.RLock()
_open_banks: weakref.WeakSet[Bank] = weakref.WeakSet()


def _before_fork() -> None:
    _sqlite_in_use.acquire()
    for bank in _open_banks:
        if bank.file:
            bank.engine.dispose()


def _in_forked_child() -> None:
    _sqlite_in_use.release()
    for bank in _open_banks:
        bank.engine.dispose(close=False)


os.register_at_fork(
    before=_before_fork, after_in_parent=_sqlite_in_use.release, after_in_child=_in_forked_child
)
