"""Data that a release has stored opens, whole, in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.settings import Settings
from puzzlefarm_storage.backups import restore
from puzzlefarm_storage.schema import REVISIONS, open_bank, schema_differences
from puzzlefarm_storage.tables import BankModel
from puzzlefarm_workers.dry_run import dry_run
from tests.by_hand import HandFarm
from tests.releases.banks import FOLDER, contents_of
from tests.shell import GAMES


@pytest.fixture(params=sorted(FOLDER.glob("bank-*.sqlite")), ids=lambda file: file.stem)
def released(request):
    return request.param


@pytest.fixture
def copy(released, tmp_path):
    return shutil.copyfile(released, tmp_path / "bank.db")


def tables_in(file):
    with closing(sqlite3.connect(f"file:{file}?immutable=1", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")] for (name,) in names}


def holds(today, then):
    """Whether it has all that it had. It may have further keys."""
    if isinstance(then, dict):
        return all(key in today and holds(today[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(today) == len(then) and all(map(holds, today, then))
    return today == then


def test_todays_format_has_a_bank_with_every_table_filled():
    tables = tables_in(FOLDER / f"bank-{REVISIONS[-1]}.sqlite")
    assert [name for name in BankModel.metadata.tables if not tables[name]] == []


def test_opening_it_keeps_every_value(released, copy):
    with open_bank(copy) as bank:
        assert schema_differences(bank) == []
    then = tables_in(released)
    del then["alembic_version"]
    assert holds(tables_in(copy), then)


def test_it_gives_the_same_records_reports_and_metrics_in_either_database(released, copy, db):
    restore(copy, db)
    with open_bank(db) as bank:
        today, then = contents_of(bank), json.loads(released.with_suffix(".json").read_text())
    assert set(today.pop("metrics")) >= set(then.pop("metrics"))
    assert holds(today, then)


@pytest.mark.slow
def test_its_puzzles_are_still_sound_and_its_job_goes_on(copy):
    with open_bank(copy) as bank:
        for game in GAMES:
            counts = dry_run(bank, load_game(game), Settings(), everything=True).counts
            assert (counts["ok"] > 0, counts["regraded"], counts["newly_broken"]) == (True, 0, 0)
        farm = HandFarm(bank)
        assert "staged" in [row.state for row in farm.ranges()]
        farm.sql("UPDATE ranges SET deadline = 0")
        report = farm.run("seiche", "four-fish", seeds=range(8))
    assert (report["state"], report["seeds"]) == ("done", 8)
