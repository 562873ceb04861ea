"""Turns the failures of SQLite and PostgreSQL into errors that name the cause and the remedy."""

import sqlite3
from typing import NamedTuple

from puzzlefarm.errors import BadInput, PuzzlefarmError
from puzzlefarm.passwords import without_passwords
from puzzlefarm_storage.faults import FaultKind, ServiceFault


class DiskFault(ServiceFault):
    """SQLite cannot write its file. Waiting will not help."""

    def __init__(self, cause: str, remedy: str = "", kind: FaultKind = "database-full") -> None:
        """To rebuild a fault from another process's message, pass the whole message as `cause`."""
        super().__init__(kind, cause, remedy)
        self.args = (cause, remedy, kind)

    def __str__(self) -> str:
        return super().__str__().rstrip()


LOCK_NOT_AVAILABLE = "55P03"
OTHER_ENCODING = (
    "Create a database with `createdb --encoding UTF8 --locale C --template template0`, and name it with "
    "--db. `puzzlefarm backup` and `restore` move a bank there."
)


def _held_by(name: str, blocker: str) -> ServiceFault:
    return ServiceFault(
        "database-locked",
        f"A lock in the database {name} is held by {blocker}.",
        "Let it finish or end it, and try again.",
    )


def sqlite_fault(name: str, error: BaseException, blocker: str | None = None) -> PuzzlefarmError | None:
    """Return the error to show for an SQLite failure, or None if our own SQL is at fault."""
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return BadInput(f"{name} is not a Puzzlefarm bank. Name another file with --db.")
        case sqlite3.SQLITE_CORRUPT:
            return BadInput(f"{name} is damaged: {error}. Restore it from a backup.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return DiskFault(
                f"Cannot write to {name}: {error}.",
                "Free some disk space and repeat the command; all that was banked is safe.",
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return DiskFault(
                f"Cannot use {name}: {error}.",
                "Check that its folder exists and is writable.",
                "database-refuses",
            )
        case sqlite3.SQLITE_BUSY if blocker:
            return _held_by(name, blocker)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
            return ServiceFault(
                "database-locked", f"Another program keeps {name} locked.", "End it, and try again."
            )
    return None


class _Diagnosis(NamedTuple):
    kind: FaultKind
    cause: str
    """The start of a sentence, in which {} stands for the database's name."""
    remedy: str


_CANNOT_USE = "Cannot use the database {}"
_LOST = _Diagnosis("database-unreachable", "Cannot reach the database {}", "Check that it runs, and --db.")
_DISK_FULL = _Diagnosis(
    "database-full",
    "The disk of the database {} is full",
    "Free some space on its server; all that was banked is safe.",
)
_NO_MEMORY = _Diagnosis(
    "database-full",
    "The database {} is out of memory",
    "Give its server more memory, or lower work_mem or the number of connections.",
)
_AT_A_LIMIT = _Diagnosis(
    "database-full", "The database {} has reached a limit", "Raise that limit on its server."
)
_TOO_MANY_CONNECTIONS = _Diagnosis(
    "database-refuses",
    "The database {} takes no more connections",
    "Raise its limit on connections, run fewer worker processes, or put PgBouncer in front of it.",
)
_CANCELLED = _Diagnosis(
    "database-timeout",
    "The database {} cut a statement short",
    "Raise statement_timeout for the farm's role, or set it to 0.",
)
_CANCELLED_BY_REQUEST = _CANCELLED._replace(remedy="Someone cancelled it on the server. Try again.")
_STALLED = _Diagnosis(
    "database-timeout",
    "The database {} ended a transaction that took too long",
    "Try again. If it keeps happening, check whether this machine is overloaded or gets suspended.",
)
_LOCKED = _Diagnosis(
    "database-locked",
    "Another session holds a lock in the database {}",
    "Look for it in pg_stat_activity and end its transaction, or raise lock_timeout.",
)
_CONFLICT = _Diagnosis("database-locked", "Two transactions conflicted in the database {}", "Try again.")
_READ_ONLY = _Diagnosis(
    "database-refuses",
    "The database {} is read-only",
    "Point --db at the primary server, or turn default_transaction_read_only off.",
)
_NO_RIGHT = _Diagnosis("database-refuses", _CANNOT_USE, "Grant that right, or connect as its owner.")
_BAD_LOGIN = _Diagnosis("database-refuses", _CANNOT_USE, "Check the user and the password in --db.")
_HBA_REJECTED = _Diagnosis(
    "database-refuses", _CANNOT_USE, "Allow this host and user in the server's pg_hba.conf, or check sslmode."
)
_NO_DATABASE = _Diagnosis(
    "database-refuses", _CANNOT_USE, "Check the database's name in --db, or create it with `createdb`."
)
_NO_SCHEMA = _Diagnosis(
    "database-refuses",
    _CANNOT_USE,
    "Create the schema that search_path names, and let the farm's role use it.",
)
_BAD_TLS = _Diagnosis(
    "database-refuses",
    "Cannot make a TLS connection to the database {}",
    "Check sslmode and the host's name in --db, and that sslrootcert names the authority's certificate.",
)
_BAD_OPTIONS = _Diagnosis(
    "database-refuses",
    _CANNOT_USE,
    "Take that out of --db and PGOPTIONS. Behind PgBouncer, set it with ALTER ROLE instead.",
)
_BROKEN = _Diagnosis("database-refuses", "The database {} reports a fault", "Read its server's log.")
_REFUSED = _Diagnosis("database-refuses", _CANNOT_USE, "Check --db, and read its server's log.")

# A key is an SQLSTATE, or the two characters that name a whole class of them.
_BY_SQLSTATE = {
    "08": _LOST,
    "25006": _READ_ONLY,
    "25P03": _STALLED,
    "25P04": _STALLED,
    "28": _BAD_LOGIN,
    "3D000": _NO_DATABASE,
    "3F000": _NO_SCHEMA,
    "40": _CONFLICT,
    "42501": _NO_RIGHT,
    "53": _AT_A_LIMIT,
    "53100": _DISK_FULL,
    "53200": _NO_MEMORY,
    "53300": _TOO_MANY_CONNECTIONS,
    "54": _AT_A_LIMIT,
    LOCK_NOT_AVAILABLE: _LOCKED,
    "57": _LOST,
    "57014": _CANCELLED,
}

# libpq gives no SQLSTATE for a failure to connect, and PgBouncer gives 08P01 for everything.
# Those failures are recognised by their text, and the first match wins.
_BY_WORDS = {
    "no space left on device": _DISK_FULL,
    "out of memory": _NO_MEMORY,
    "too many clients": _TOO_MANY_CONNECTIONS,
    "too many connections": _TOO_MANY_CONNECTIONS,
    "connection slots are reserved": _TOO_MANY_CONNECTIONS,
    "no more connections allowed": _TOO_MANY_CONNECTIONS,
    "query_wait_timeout": _TOO_MANY_CONNECTIONS,
    "authentication failed": _BAD_LOGIN,
    "no password supplied": _BAD_LOGIN,
    'role "': _BAD_LOGIN,
    "pg_hba.conf": _HBA_REJECTED,
    "permission denied for": _NO_RIGHT,
    "certificate": _BAD_TLS,
    "does not support ssl": _BAD_TLS,
    "no such database": _NO_DATABASE,
    '" does not exist': _NO_DATABASE,
    "is read-only": _READ_ONLY,
    "in hot standby mode": _READ_ONLY,
    "parameter": _BAD_OPTIONS,
    "the database system is": _LOST,
    "terminating connection": _LOST,
    "pgbouncer cannot connect": _LOST,
    "server login has been failing": _LOST,
    "server conn crashed": _LOST,
    "client_login_timeout": _LOST,
    "fatal:": _REFUSED,
}


def postgresql_fault(name: str, error: BaseException, blocker: str | None = None) -> PuzzlefarmError | None:
    """Return the error to show for a PostgreSQL failure, or None if our own SQL is at fault."""
    # A command that uses SQLite should not wait for this import.
    import psycopg

    sqlstate = getattr(error, "sqlstate", None) or ""
    words = without_passwords(" ".join(str(error).partition("\n")[0].split())).rstrip(".")
    if isinstance(error, psycopg.ProgrammingError) and not sqlstate:
        return BadInput(f"The database's URL has an option that PostgreSQL does not take: {words}.")
    if sqlstate == LOCK_NOT_AVAILABLE and blocker:
        return _held_by(name, blocker)
    if sqlstate == "22P05" and "has no equivalent in encoding" in words:
        return BadInput(f"The database {name} cannot hold a name: {words}. {OTHER_ENCODING}")
    diagnosis = _diagnose(sqlstate, words.lower())
    if diagnosis is None:
        if not isinstance(error, psycopg.OperationalError | psycopg.InternalError | psycopg.InterfaceError):
            return None
        diagnosis = _BROKEN if sqlstate else _LOST
    return ServiceFault(diagnosis.kind, f"{diagnosis.cause.format(name)}: {words}.", diagnosis.remedy)


def _diagnose(sqlstate: str, words: str) -> _Diagnosis | None:
    if sqlstate in ("", "08P01"):
        for phrase, diagnosis in _BY_WORDS.items():
            if phrase in words:
                return diagnosis
    if sqlstate == "57014" and "user request" in words:
        return _CANCELLED_BY_REQUEST
    return _BY_SQLSTATE.get(sqlstate) or _BY_SQLSTATE.get(sqlstate[:2])
