import gc
import io
import logging
import os
import sys

import pytest
from hypothesis import settings

from puzzlefarm_cli.main import exit_status_of
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import MissingProgram, PostgreSQL, Redis
from tests.shell import COMMAND, Result, Shell

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As the command does. With every library loaded, the usual pace is costly.
gc.set_threshold(50_000)


def pytest_configure(config):
    for marker in (
        "slow: takes more than about a second, or starts a farm of real processes",
        "postgresql: needs a PostgreSQL server",
        "browser: drives Chromium",
    ):
        config.addinivalue_line("markers", marker)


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
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def new_db(request, tmp_path_factory):
    """Gives the URL of another empty database each time, of each kind in turn."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('bank')}/bank.db"


@pytest.fixture
def db(new_db):
    return new_db()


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
