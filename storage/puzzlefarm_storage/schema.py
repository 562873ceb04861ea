"""Opens a bank: checks that the database is one, and creates or migrates it as needed."""

import logging
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from puzzlefarm import __version__
from puzzlefarm.errors import BadInput
from puzzlefarm_storage.bank import Bank, NoBank
from puzzlefarm_storage.database_faults import OTHER_ENCODING
from puzzlefarm_storage.tables import BankModel

if TYPE_CHECKING:
    from alembic.config import Config

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent / "migrations"
# These come from the file names, because importing Alembic would add 0.2 s to every command.
REVISIONS = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))

_TABLES_OF_EVERY_BANK = {"alembic_version", "games", "jobs", "puzzles"}
_MIGRATION_LOCK = 0x70667A01
# This is the first version that has RETURNING.
_OLDEST_SQLITE = (3, 35)
# SQL_ASCII stores whatever bytes it is given.
_ENCODINGS = ("UTF8", "SQL_ASCII")


def open_bank(url: str | Path, create: bool = False, read_only: bool = False) -> Bank:
    """Open the bank at `url`, and migrate it if its format is older.

    An empty database becomes a bank with `create`, and raises `NoBank` without it. `BadInput` is raised for a
    database that is unsuitable, or that needs migrating when `read_only` is set.
    """
    bank = Bank(url)
    revision = revision_of(bank)
    # Only warn: an earlier release may have made a bank with such an encoding, and it must stay usable.
    if fault := _encoding_fault(bank):
        log.warning("%s", fault)
    return _up_to_date(bank, revision, create, read_only)


def open_or_create(url: str, validate: Callable[[], object]) -> Bank:
    """Open the bank. If there is none, call `validate` before creating it, so that a typo creates no bank."""
    try:
        return open_bank(url)
    except NoBank:
        validate()
        return open_bank(url, create=True)


def open_backup(file: Path, create: bool = False) -> Bank:
    """Open a backup file. Copying rows needs no recent SQLite, so its version is not checked."""
    bank = Bank(file)
    return _up_to_date(bank, _stored_revision(bank), create, read_only=False)


def _up_to_date(bank: Bank, revision: str | None, create: bool, read_only: bool) -> Bank:
    if revision is None and not create:
        raise NoBank(f"There is no bank at {bank.name}. Start one with `puzzlefarm run`, or pass --db.")
    if revision != REVISIONS[-1] and read_only:
        raise BadInput(
            f"{bank.name} has an older format, which this would have to migrate. Use a restored copy."
        )
    if revision != REVISIONS[-1]:
        _migrate(bank)
    return bank


def revision_of(bank: Bank) -> str | None:
    """Return the bank's format, or None for an empty database. Raise `BadInput` for an unsuitable one."""
    if bank.file and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise BadInput(
            f"This Python has SQLite {sqlite3.sqlite_version}, and a bank in a file needs 3.35 or later. "
            "Use a Python with a newer one, or name a PostgreSQL database with --db."
        )
    revision = _stored_revision(bank)
    if revision is None and (fault := _encoding_fault(bank)):
        raise fault
    return revision


def _encoding_fault(bank: Bank) -> BadInput | None:
    if bank.file:
        return None
    with bank.reading() as session:
        encoding = session.connection().execute(text("SHOW server_encoding")).scalar()
    if encoding in _ENCODINGS:
        return None
    return BadInput(
        f"{bank.name} has the encoding {encoding}, which cannot hold every name. {OTHER_ENCODING}"
    )


def _stored_revision(bank: Bank) -> str | None:
    if bank.file and not bank.file.exists():
        return None
    if bank.file and bank.file.is_dir():
        raise BadInput(f"{bank.name} is a folder, not a Puzzlefarm bank. Name a file with --db.")
    with bank.reading() as session:
        return _revision(bank, session.connection())


def _revision(bank: Bank, connection: Connection) -> str | None:
    # A new bank goes in the first schema of the search path, and the later ones may hold anything. That
    # schema is listed first, or a bank that another process creates in between would look like other data.
    schema = None if bank.file else connection.execute(text("SELECT current_schema()")).scalar()
    is_empty = not inspect(connection).get_table_names(schema)
    if not set(inspect(connection).get_table_names()) >= _TABLES_OF_EVERY_BANK:
        if is_empty:
            return None
        other = "" if bank.file else ", or put an empty schema first in the role's search_path"
        raise BadInput(
            f"{bank.name} holds other data and is not a Puzzlefarm bank. Name another with --db{other}."
        )
    revision: str | None = connection.execute(text("SELECT version_num FROM alembic_version")).scalar()
    if revision not in REVISIONS:
        raise BadInput(
            f"{bank.name} comes from a newer release (format {revision}; Puzzlefarm {__version__} reads up "
            f"to {REVISIONS[-1]}). Upgrade Puzzlefarm to open it."
        )
    return revision


def schema_differences(bank: Bank) -> list[str]:
    """Describe how the database's tables differ from this release's."""
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    with bank.reading() as session:
        changes = compare_metadata(MigrationContext.configure(session.connection()), BankModel.metadata)
    # Tables and indexes that an operator has added do no harm.
    changes = [change[0] if isinstance(change, list) else change for change in changes]
    return [
        " ".join(["it needs", *(str(getattr(part, "name", part)) for part in change[:4] if part is not None)])
        for change in changes
        if change[0] not in ("remove_table", "remove_index")
    ]


def check_pages(bank: Bank) -> None:
    """Raise `BadInput` if an SQLite file is damaged, or if PostgreSQL's encoding cannot hold every name.

    This reads the whole SQLite file.
    """
    if fault := _encoding_fault(bank):
        raise fault
    if bank.file:
        with bank.reading() as session:
            found = session.connection().exec_driver_sql("PRAGMA quick_check(1)").scalar()
        if found != "ok":
            raise BadInput(f"{bank.name} is damaged. Restore it from a backup.")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _migrate(bank: Bank) -> None:
    from alembic import command

    if bank.file:
        _use_write_ahead_log(bank)
    with bank.writing(patient=True) as session:
        connection = session.connection()
        if not bank.file:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        # Another process may have migrated the bank while we waited for the lock.
        revision = _revision(bank, connection)
        if revision is None and not bank.file:
            # Alembic would take another program's alembic_version, further along the path, for ours.
            connection.execute(text("SELECT set_config('search_path', quote_ident(current_schema()), true)"))
        if revision != REVISIONS[-1]:
            command.upgrade(alembic_config(connection), "head")


def _use_write_ahead_log(bank: Bank) -> None:
    """Turn on the write-ahead log. SQLite does not wait for the lock that this needs, so we retry."""
    with bank.translating_errors():
        for tries_left in reversed(range(200)):
            connection = bank.engine.raw_connection()
            try:
                connection.cursor().execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or not tries_left:
                    raise
                time.sleep(0.05)
            finally:
                connection.close()
