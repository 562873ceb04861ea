"""`top-up` on a bank that has no standing farm, where it starts workers of its own."""

import shutil

from filelock import FileLock

from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import wait_until
from tests.shell import PLUGINS

FAULT = '["too-large"] * (total > rules.max_total)'


def test_after_an_upgrade_it_reverifies_mends_the_calendar_and_refills_the_quota(cold_shell, tmp_path):
    plugins = shutil.copytree(PLUGINS, tmp_path / "plugins")
    cold_shell.env["PYTHONPATH"], run = str(plugins), cold_shell.run
    run("daily sums plenty --name d --keep-ahead 99 --no-salt --from today")
    run("submit sums plenty --count 200 --keep")
    run("submit sums few --count 9 --keep")
    with FileLock(tmp_path / "puzzlefarm.db.lock"):
        assert "wait for a later top-up" in run("top-up").out
    assert [job["live"] for job in run("top-up --json").json()["jobs"]] == [200, 9]
    assert run("top-up").out == "Nothing was due.\n"

    # The new code refuses one sum in twelve, which is too few for the re-verification to be held back.
    source = plugins / "sums/__init__.py"
    code = source.read_text().replace(FAULT, '["too-large"] * (total > 2_200_000)')
    source.write_text(code.replace("sum(terms) <= rules.max_total", "sum(terms) <= 2_200_000"))
    done = run("top-up --json").json()
    assert (done["reverified"], done["failures"]) == (["sums"], [])
    assert done["replaced"]
    for export, count in (("export sums plenty", 200), ("export --collection d", 100)):
        totals = [record["solution"]["total"] for record in run(export).lines()]
        assert len(totals) == count
        assert max(totals) <= 2_200_000


def test_calendars_are_tended_while_a_long_kept_job_runs(shell):
    shell.run("daily sums plenty --name d --keep-ahead 3")
    shell.run("submit sums slow --count 10000000 --keep")
    top_up = shell.start("top-up", PUZZLEFARM_WORKERS="1")
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        farm = HandFarm(bank)
        wait_until(lambda: farm.report(1).job.state == "running")
        farm.sql("UPDATE collections SET keep_ahead = 5")
        wait_until(lambda: farm.sql("SELECT count(*) FROM slots") == [(6,)])
    shell.run("pause 1")
    assert "Added 2 puzzles to 'd'" in top_up.finish().out
