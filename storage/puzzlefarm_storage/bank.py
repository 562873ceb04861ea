"""The handle on the database. It opens transactions, makes forking safe, and turns failures into errors."""

import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar
from urllib.parse import unquote

from sqlalchemy import URL, Engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.passwords import without_passwords
from puzzlefarm_storage.database_faults import DiskFault as DiskFault
from puzzlefarm_storage.database_faults import postgresql_fault, sqlite_fault
from puzzlefarm_storage.engines import BACKEND, PATIENT, SNAPSHOT, WRITES, engine_for, parse_url
from puzzlefarm_storage.locks import postgresql, sqlite, waits
from puzzlefarm_storage.locks.waits import LockWaits, Transaction

P = ParamSpec("P")
ResultT = TypeVar("ResultT")


class BankCaller(Protocol):
    """Calls `function(bank, ...)`, perhaps in another process, so all of the call must be picklable."""

    def call(
        self, function: Callable[Concatenate["Bank", P], ResultT], *args: P.args, **kwargs: P.kwargs
    ) -> ResultT: ...


class NoBank(BadInput):
    """The URL is valid, but there is no bank there yet."""


class NotFound(AnswerIsNo):
    """The bank has no such puzzle, job or re-verification, or none that the caller may have."""


class Bank:
    """A handle on one database, which connects when it is first used.

    Get one from `puzzlefarm_storage.schema.open_bank`, which also checks that the database is a bank.
    """

    def __init__(self, url: str | Path) -> None:
        parsed = URL.create("sqlite", database=str(url)) if isinstance(url, Path) else parse_url(url)
        self.file = Path(parsed.database or "") if parsed.drivername == "sqlite" else None
        self.name = str(self.file or unquote(without_passwords(parsed.render_as_string())))
        self.engine = engine_for(parsed)
        self._writer = self.engine.execution_options(**{WRITES: True})
        self._patient_writer = self._writer.execution_options(**{PATIENT: True})
        self._snapshots = self.engine.execution_options(**{SNAPSHOT: True, PATIENT: True})
        self._waits = LockWaits(
            partial(sqlite.inspect_wait, self.file)
            if self.file
            # With a pool, every process that has ever waited would keep a second connection open.
            else partial(postgresql.inspect_wait, engine_for(parsed, pooled=False))
        )
        self._next_sweep = 0.0
        _open_banks.add(self)

    def call(
        self, function: Callable[Concatenate["Bank", P], ResultT], *args: P.args, **kwargs: P.kwargs
    ) -> ResultT:
        """Call a function with this bank, which makes a bank the simplest `BankCaller`."""
        return function(self, *args, **kwargs)

    def reading(self) -> AbstractContextManager[Session]:
        """Open a transaction that only reads."""
        return self._transaction(self.engine)

    def writing(self, patient: bool = False) -> AbstractContextManager[Session]:
        """Open a transaction that writes.

        A `patient` one is exempt from PostgreSQL's lock and idle timeouts.
        """
        return self._transaction(self._patient_writer if patient else self._writer)

    def snapshot(self) -> AbstractContextManager[Session]:
        """Open a read-only transaction that sees the bank at one moment, however long it takes."""
        return self._transaction(self._snapshots)

    def end_stalled_transactions(self) -> None:
        """End stalled transactions, including those whose locks others skip instead of waiting for.

        This limits its own rate, so it can be called often.
        """
        if not self.file and time.monotonic() >= self._next_sweep:
            with self.reading() as session:
                postgresql.end_stalled(session.connection())
            self._next_sweep = time.monotonic() + waits.STALL_SECONDS / 5

    def make_standalone(self) -> None:
        """Turn off an SQLite file's write-ahead log, so that it can be read from read-only storage."""
        with self.translating_errors(), closing(self.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA journal_mode = DELETE")

    def __enter__(self) -> "Bank":
        return self

    def __exit__(self, *_: object) -> None:
        """Close the connections. The last to close merges SQLite's log into the file, which is then whole."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        transaction = Transaction()
        # In SQLite only writers wait for each other.
        may_wait = not self.file or engine.get_execution_options().get(WRITES)
        with (
            self.translating_errors(transaction),
            self._waits.tracking(transaction) if may_wait else nullcontext(),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            if not self.file:
                transaction.backend = session.connection().info[BACKEND]
            yield session

    @contextmanager
    def translating_errors(self, transaction: Transaction | None = None) -> Iterator[None]:
        """Turn the driver's failures into errors for users. Faults in our own SQL pass through."""
        try:
            with _sqlite_in_use if self.file else nullcontext():
                yield
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            blocker = transaction.blocker if transaction else None
            explained = (sqlite_fault if self.file else postgresql_fault)(self.name, cause, blocker)
            if explained is None:
                raise
            raise explained from None


# A child forked while another thread is in an SQLite transaction can never lock the file, so forks wait.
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
        bank._waits.reset()


os.register_at_fork(
    before=_before_fork, after_in_parent=_sqlite_in_use.release, after_in_child=_in_forked_child
)
