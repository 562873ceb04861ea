"""Backup and restore. A backup is itself an SQLite bank, so the same migrations keep it readable."""

from pathlib import Path

from sqlalchemy import JSON, ColumnElement, Select, Table, Text, cast, func, select, text
from sqlmodel import Session

from puzzlefarm.errors import BadInput
from puzzlefarm.files.drafts import draft_beside
from puzzlefarm_storage.bank import Bank, NoBank
from puzzlefarm_storage.schema import check_pages, open_backup, open_bank
from puzzlefarm_storage.sql import insert_rows
from puzzlefarm_storage.tables import BankModel

_PAGE = 5000
_TRANSIENT_TABLES = {"proofs", "schedulers"}

Counts = dict[str, int]
"""How many rows were copied, by table."""


def back_up(bank: Bank, file: Path, replace: bool = False) -> Counts:
    """Copy a snapshot of the bank to `file` while work goes on. The file appears whole or not at all."""
    if file.exists() and (file.is_dir() or (bank.file and file.samefile(bank.file))):
        raise BadInput(f"{file} is {'a folder' if file.is_dir() else 'the bank itself'}. Name a new file.")
    if file.exists() and not replace:
        raise BadInput(f"{file} exists already. Name a new file, or pass --force to replace it.")
    if file.with_name(f"{file.name}-wal").exists():
        raise BadInput(f"{file} is in use as a bank, or was not closed. Name a new file.")
    if not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent} to write the backup in.")
    with draft_beside(file) as draft, open_backup(draft, create=True) as copy:
        counts = _copy(bank, copy)
        copy.make_standalone()
    return counts


def restore(file: Path, url: str) -> tuple[str, Counts]:
    """Fill an empty database from a backup or any SQLite bank, in one transaction.

    Return the database's name and the rows copied.
    """
    try:
        backup = open_backup(file)
        check_pages(backup)
    except BadInput as error:
        cause = f"{file} is missing or empty" if isinstance(error, NoBank) else str(error).partition(". ")[0]
        raise BadInput(
            f"{cause}. Name a whole file that `puzzlefarm backup` wrote, in this release or an older one."
        ) from None
    with backup, open_bank(url, create=True) as bank:
        return bank.name, _copy(backup, bank)


def _copy(source: Bank, target: Bank) -> Counts:
    tables = BankModel.metadata.sorted_tables
    with source.snapshot() as reading, target.writing(patient=True) as writing:
        if not target.file:
            writing.connection().execute(text("LOCK TABLE games"))
        if writing.connection().execute(select(BankModel.metadata.tables["games"])).first():
            raise BadInput(f"{target.name} holds puzzles or jobs already. Restore into an empty database.")
        for table in reversed(tables):
            writing.connection().execute(table.delete())
        return {
            table.name: _copy_table(table, source, reading, writing)
            for table in tables
            if table.name not in _TRANSIENT_TABLES
        }


def _copy_table(table: Table, source: Bank, reading: Session, writing: Session) -> int:
    plain = (cast(column, Text) if isinstance(column.type, JSON) else column for column in table.columns)
    query: Select[tuple[object, ...]] = select(*plain).where(*_worth_keeping(table))
    with source.translating_errors():
        pages = reading.connection().execute(query.execution_options(yield_per=_PAGE)).partitions()
    count = 0
    while True:
        # Without this, a fault in the source would be reported as a fault in the target.
        with source.translating_errors():
            page = next(pages, None)
        if page is None:
            break
        insert_rows(writing, table, table.columns.keys(), [tuple(row) for row in page])
        count += len(page)
    serial = table.autoincrement_column
    if count and serial is not None and writing.get_bind().dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        writing.connection().execute(select(func.setval(sequence, func.max(serial))))
    return count


def _worth_keeping(table: Table) -> list[ColumnElement[bool]]:
    """Return the conditions on rows to copy. Workers register again, so only those with an order are kept."""
    return [table.c.order.is_not(None)] if table.name == "workers" else []
