import gc
import io
import logging
import os
import shutil
import sys

import pytest
from hypothesis import settings

from puzzlefarm_cli.main import exit_status_of
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import MissingProgram, PostgreSQL, Redis
from tests.shell import COMMAND, Result, Shell
from tests.statements import share_compiled_statements

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As the command does. With every library loaded, the usual pace is costly.
gc.set_threshold(50_000)
share_compiled_statements()


def pytest_configure(config):
    for marker in (
        "slow: takes more than about a second, or starts a farm of real processes",
        "postgresql: needs a PostgreSQL server",
        "browser: drives Chromium",
    ):
        config.addinivalue_line("markers", marker)


def pytest_collection_modifyitems(items):
    """Spread the files of long tests evenly among the others, with the longest, which are golden, first.

    Each tester is dealt a run of neighbouring tests, and the others take over from its end. Left together at
    the start, the long tests would all run last, and the cores would stand idle while they wait for farms.
    """
    folders = ("golden", "acceptance")
    long = [item for folder in folders for item in items if item.path.parent.name == folder]
    short = [item for item in items if item.path.parent.name not in folders]
    place = {}
    for group in (long, short):
        for index, item in enumerate(group):
            # A file stays whole, so that the fixtures of its module are made once.
            place.setdefault(item.path, index / len(group))
    items[:] = sorted(long + short, key=lambda item: place[item.path])


def pytest_collection_finish():
    # The modules and the tests stay to the end, so the collector need not look at them again.
    gc.freeze()


def pytest_itemcollected(item):
    """Mark tests by their fixtures and their folder. Any other slow test carries its own mark."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if "postgresql" in [*item.fixturenames, *(one for one in parameters if isinstance(one, str))]:
        item.add_marker("postgresql")
    if "tab" in item.fixturenames:
        item.add_marker("browser")
    if item.path.parent.name == "acceptance":
        item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_if_a_program_is_missing())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_if_a_program_is_missing())


def _skip_if_a_program_is_missing():
    try:
        return (yield)
    except MissingProgram as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_outside():
    for name in list(os.environ):
        if name.startswith("PUZZLEFARM_") and name != "PUZZLEFARM_CACHE":
            del os.environ[name]


@pytest.fixture(scope="session")
def _postgresql_server():
    """A server whose template `empty_bank` has the tables. Copying it is quicker than migrating."""
    with PostgreSQL() as server:
        with open_bank(server.new_database("empty_bank", "IS_TEMPLATE true"), create=True):
            pass
        yield server


@pytest.fixture
def postgresql(_postgresql_server):
    yield _postgresql_server
    _postgresql_server.drop_databases()


@pytest.fixture(scope="session")
def _empty_bank_file(tmp_path_factory):
    with open_bank(tmp_path_factory.mktemp("empty") / "bank.db", create=True) as opened:
        return opened.file


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def new_db(request, tmp_path_factory):
    """Gives the URL of another empty database each time, of each kind in turn. It may have the tables."""
    if request.param == "postgresql":
        server = request.getfixturevalue("postgresql")
        return lambda with_tables=False: server.new_database(options="TEMPLATE empty_bank" * with_tables)

    def new_file(with_tables=False):
        file = tmp_path_factory.mktemp("bank") / "bank.db"
        if with_tables:
            shutil.copyfile(request.getfixturevalue("_empty_bank_file"), file)
        return f"sqlite:///{file}"

    return new_file


@pytest.fixture
def db(new_db, request):
    return new_db(with_tables="bank" in request.fixturenames)


@pytest.fixture
def bank(db):
    with open_bank(db, create=True) as opened:
        yield opened


@pytest.fixture
def farm(bank):
    return HandFarm(bank)


@pytest.fixture
def shell(tmp_path):
    with Shell(tmp_path) as opened:
        yield opened
    for started in opened.started:
        print(f"--- {started.process.args[1:]}\n{started.err}")


@pytest.fixture
def cold_shell(shell):
    """Starts the installed command afresh for each line."""
    shell.command = COMMAND
    return shell


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command that starts no workers in this process, which is quicker than `shell`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(line, *more, status=0, stdin=None):
        if stdin is not None:
            content = stdin if isinstance(stdin, bytes) else stdin.encode()
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        capsys.readouterr()
        exit_status = exit_status_of([*line.split(), *map(str, more)])
        return Result(exit_status, *capsys.readouterr()).expect(status)

    return run
