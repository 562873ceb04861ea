"""Reads the frozen banks, and loads them into either database without migrating them."""

import shutil
from contextlib import contextmanager

from alembic import command
from sqlalchemy import JSON, MetaData, create_engine, func, select

from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.schema import alembic_config


@contextmanager
def _reading(file):
    engine = create_engine(f"sqlite:///file:{file}?immutable=1&uri=true")
    with engine.connect() as connection:
        yield connection
    engine.dispose()


def _tables_of(connection):
    tables = MetaData()
    tables.reflect(connection)
    return [table for table in tables.sorted_tables if table.name != "alembic_version"]


def rows_through(connection):
    """Return each table's rows in the order of their keys, whatever format the bank has."""
    return {
        table.name: sorted(
            map(dict, connection.execute(table.select()).mappings()),
            key=lambda row, table=table: [row[column.name] for column in table.primary_key],
        )
        for table in _tables_of(connection)
    }


def rows_in(file):
    with _reading(file) as connection:
        return rows_through(connection)


def load(file, url):
    """Fill an empty database as the file's release would have left it. `restore` would migrate it first."""
    with Bank(url) as bank:
        if bank.file:
            shutil.copyfile(file, bank.file)
            return url
        with bank.writing() as session:
            connection, rows = session.connection(), rows_in(file)
            command.upgrade(alembic_config(connection), file.stem.rpartition("-")[2])
            for table in (table for table in _tables_of(connection) if rows[table.name]):
                for column in (one for one in table.columns if isinstance(one.type, JSON)):
                    column.type.none_as_null = column.nullable
                connection.execute(table.insert(), rows[table.name])
                if (serial := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, serial.name)
                    connection.execute(select(func.setval(sequence, func.max(serial))))
    return url


def holds(today, then):
    """Whether it has all that it had. It may have further keys."""
    if isinstance(then, dict):
        return all(key in today and holds(today[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(today) == len(then) and all(map(holds, today, then))
    return today == then
