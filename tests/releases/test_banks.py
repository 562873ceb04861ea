"""Data that a release has stored opens, whole, in every later one."""

import json
import shutil
from datetime import date

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_storage.backups import restore
from puzzlefarm_storage.schema import REVISIONS, open_bank, schema_differences
from puzzlefarm_storage.tables import BankModel
from puzzlefarm_workers.dry_run import dry_run
from tests.by_hand import HandFarm
from tests.publishing.studio import Studio
from tests.releases.banks import FOLDER, contents_of
from tests.releases.frozen import holds, load, rows_in, rows_through
from tests.releases.under_way import finish_work
from tests.shell import GAMES

NEWEST = FOLDER / f"bank-{REVISIONS[-1]}.sqlite"


def each(pattern):
    return pytest.mark.parametrize("released", sorted(FOLDER.glob(pattern)), ids=lambda file: file.stem)


def noted(released):
    return json.loads(released.with_suffix(".json").read_text())


def assert_gives_what_it_gave(bank, released):
    today, then = contents_of(bank), noted(released)
    assert set(today.pop("metrics")) >= set(then.pop("metrics"))
    assert holds(today, then)


def test_todays_format_has_a_bank_with_every_table_and_every_new_column_filled():
    rows, earlier = rows_in(NEWEST), rows_in(FOLDER / f"bank-{REVISIONS[-2]}.sqlite")
    assert [name for name in BankModel.metadata.tables if not rows[name]] == []
    new = [
        (name, column.name)
        for name, table in BankModel.metadata.tables.items()
        for column in table.columns
        if name not in earlier or column.name not in earlier[name][0]
    ]
    assert [(name, column) for name, column in new if not any(row[column] for row in rows[name])] == []


@each("bank-*.sqlite")
def test_opening_it_keeps_every_value_and_gives_the_same_records_reports_and_metrics(released, db):
    with open_bank(load(released, db)) as bank:
        assert schema_differences(bank) == []
        with bank.reading() as session:
            assert holds(rows_through(session.connection()), rows_in(released))
        assert_gives_what_it_gave(bank, released)


@each("bank-*.sqlite")
def test_it_can_be_restored_as_a_backup(released, db, tmp_path):
    restore(shutil.copyfile(released, tmp_path / "backup.db"), db)
    with open_bank(db) as bank:
        assert_gives_what_it_gave(bank, released)


@pytest.mark.slow
@each("bank-*.sqlite")
def test_its_puzzles_are_still_sound_and_its_job_goes_on(released, tmp_path):
    with open_bank(load(released, tmp_path / "bank.db")) as bank:
        for game in GAMES:
            counts = dry_run(bank, load_game(game), Settings(), everything=True).counts
            assert (counts["ok"] > 0, counts["regraded"], counts["newly_broken"]) == (True, 0, 0)
        farm = HandFarm(bank)
        assert "staged" in [row.state for row in farm.ranges()]
        farm.sql("UPDATE ranges SET deadline = 0")
        report = farm.run("seiche", "four-fish", seeds=range(8))
    assert (report["state"], report["seeds"]) == ("done", 8)


def test_its_salt_gives_each_date_the_same_puzzles(tmp_path):
    released = FOLDER / "bank-0004.sqlite"
    then = noted(released)["collections"]["kept"]
    with open_bank(load(released, tmp_path / "bank.db")) as bank:
        HandFarm(bank).sql("DELETE FROM slots WHERE collection = 'kept'")
        first = date.fromisoformat(then[0]["date"])
        assert holds(Studio(bank, "sudoku").daily("easy", "medium", first=first, days=3, name="kept"), then)


@pytest.mark.slow
@each("under-way-*.sqlite")
def test_work_that_was_under_way_ends_as_its_own_release_would_have_ended_it(released, db):
    then = rows_in(released)
    # Audits of format 0003 hold hashes that no later release computes, and so they are dropped.
    if released.stem.endswith("0003"):
        then["ranges"] = [row for row in then["ranges"] if row["kind"] != "audit"]
    states = {row["state"] for row in then["ranges"] if row["kind"] == "generate"}
    assert states == {"waiting", "sent", "leased", "staged"}
    assert {row["state"] for row in then["jobs"]} == {"done", "running", "queued"}
    assert [0 < row["checked"] < row["due"] for row in then["reverifications"]] == [True]

    with open_bank(load(released, db)) as bank:
        assert schema_differences(bank) == []
        with bank.reading() as session:
            assert holds(rows_through(session.connection()), then)
        # A scheduler does this as it starts. It restarts a re-verification whose game has new code.
        request_unattended(bank, list(map(load_game, GAMES)), Settings(), night=None)
        assert finish_work(bank) == noted(released)
        sql = HandFarm(bank).sql
        assert sql("SELECT * FROM disagreements") == []
        # What was staged has been admitted, and not made again.
        assert len(sql("SELECT id FROM puzzles WHERE worker != 'third'")) > len(then["puzzles"]) + 50
