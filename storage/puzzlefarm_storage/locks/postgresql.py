"""Limits how long a stalled process keeps its PostgreSQL locks, and finds who blocks a transaction.

The server's timeouts end only a transaction that is idle between statements. None of them fires while the
server waits for the rest of a COPY or of a statement, or for room to send a result. So the farm's other
processes end such a transaction, which any role may do to its own sessions.
"""

import logging
import time
from contextlib import suppress
from math import inf
from typing import Any

from sqlalchemy import Connection, Engine, Select, text
from sqlalchemy.exc import DBAPIError

from puzzlefarm_storage.database_faults import LOCK_NOT_AVAILABLE
from puzzlefarm_storage.locks import waits
from puzzlefarm_storage.locks.waits import Transaction

log = logging.getLogger(__name__)

# Every transaction of the farm holds the shared advisory lock (_FARM_KEY, 1 if it writes, else 0).
# That distinguishes it from other programs' transactions, which we never end.
_FARM_KEY = 0x70667A03

_STALLED = text(f"""
    SELECT pid, state_change, application_name
    FROM pg_stat_activity AS activity JOIN pg_locks AS locks USING (pid)
    WHERE datname = current_database()
      AND locktype = 'advisory' AND classid = {_FARM_KEY} AND objsubid = 2
      AND wait_event IN ('ClientRead', 'ClientWrite')
      AND state_change < clock_timestamp() - make_interval(secs => :seconds)
      AND (objid = 1 OR pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted))
""")
_SESSIONS = text("""
    SELECT pid, application_name, usename,
           CASE WHEN pid IN (SELECT pid FROM pg_locks WHERE NOT granted) THEN pg_blocking_pids(pid) END
           AS blockers
    FROM pg_stat_activity WHERE datname = current_database()
""")
_LOCK_TIMEOUT = text("SELECT (1000 * date_part('epoch', current_setting('lock_timeout')::interval))::int")


def limits_statement(writes: bool, patient: bool) -> str:
    """Return the SQL that sets a transaction's timeouts and identifies it as the farm's.

    Its first column is the backend's process id. An operator's own timeouts are kept, unless the transaction
    is `patient`.
    """
    milliseconds = round(1000 * waits.STALL_SECONDS)
    # Waiters must time out, or they could fill a pooler and leave no connection for ending the holder.
    timeouts = {"idle_in_transaction_session_timeout": milliseconds, "lock_timeout": 2 * milliseconds}
    settings = (
        f"set_config('{name}', '0', true)"
        if patient
        else f"CASE current_setting('{name}') WHEN '0' THEN set_config('{name}', '{value}', true) END"
        for name, value in timeouts.items()
    )
    lock = f"pg_advisory_xact_lock_shared({_FARM_KEY}, {writes:d})"
    return f"SELECT pg_backend_pid(), {lock}, {', '.join(settings)}"


def queue_for(connection: Connection, locking: Select[Any]) -> None:
    """Take a query's row locks, leaving the lock queue and rejoining it at intervals.

    A stalled waiter thus drops out of the queue. Otherwise each child of a stalled worker would get the lock
    in turn, and keep it for `STALL_SECONDS`.
    """
    began, patience = time.monotonic(), connection.execute(_LOCK_TIMEOUT).scalar_one()
    turn = min(round(1000 * waits.STALL_SECONDS / 5), patience or inf)
    query = locking.compile(connection, compile_kwargs={"literal_binds": True})
    while True:
        try:
            # It is one message, so that the lock is not held over further round trips.
            connection.exec_driver_sql(
                f"SAVEPOINT turn; SET LOCAL lock_timeout = {turn}; {query}; "
                f"SET LOCAL lock_timeout = {patience}; RELEASE turn"
            )
            return
        except DBAPIError as error:
            timed_out = getattr(error.orig, "sqlstate", None) == LOCK_NOT_AVAILABLE
            if not timed_out or 0 < patience <= 1000 * (time.monotonic() - began):
                raise
            connection.exec_driver_sql("ROLLBACK TO turn; RELEASE turn")
            # The `LockWaits` thread may get no connection if waiters have filled a pooler, so do its job too.
            end_stalled(connection)


def end_stalled(connection: Connection) -> None:
    """End the farm's stalled transactions: all that write, and those that read and hold up another."""
    suspects = _stalled(connection)
    if not suspects:
        return
    # A statement that ran long also waits for its client for a moment, so only a second sighting counts.
    time.sleep(waits.STALL_SECONDS / 20)
    for backend, _, name in suspects & _stalled(connection):
        # A role may be allowed to see a session, and not to end it.
        with suppress(DBAPIError), connection.begin_nested():
            if connection.execute(text("SELECT pg_terminate_backend(:pid)"), {"pid": backend}).scalar():
                log.warning("Ended a transaction of %s, which stood still while it held locks.", name)


def _stalled(connection: Connection) -> set[tuple[Any, ...]]:
    connection.execute(text("SELECT pg_stat_clear_snapshot()"))
    return set(map(tuple, connection.execute(_STALLED, {"seconds": waits.STALL_SECONDS})))


def inspect_wait(engine: Engine, transaction: Transaction) -> str | None:
    """Name the session that blocks `transaction`, if any, and end stalled transactions."""
    if transaction.backend is None:
        return None
    # If the server cannot be reached, the transaction itself finds that out and reports it.
    with suppress(DBAPIError), engine.begin() as connection:
        blocker = _blocker_of(connection, transaction.backend)
        end_stalled(connection)
        return blocker
    return None


def _blocker_of(connection: Connection, waiter: int) -> str | None:
    """Name the session at the head of the lock queue. Those in between are only waiting too."""
    sessions = {row.pid: row for row in connection.execute(_SESSIONS)}
    chain = [waiter]
    while ahead := [
        pid for pid in getattr(sessions.get(chain[-1]), "blockers", None) or () if pid not in chain
    ]:
        chain.append(ahead[0])
    holder = sessions.get(chain[-1])
    if holder is None or holder.pid == waiter:
        return None
    return f"{holder.application_name or 'another program'} (role {holder.usename}, backend {holder.pid})"
