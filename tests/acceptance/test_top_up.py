"""`top-up` on a bank that has no standing farm, where it starts workers of its own."""

import json
import os
import shutil
import signal

import pytest
from filelock import FileLock

from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import wait_until
from tests.shell import PLUGINS, is_running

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


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_game_that_kills_or_hangs_its_process_is_a_finding_and_stops_no_other_calendar(shell, fault):
    shell.run("daily sums plenty --name a --keep-ahead 1")
    shell.run("daily lines easy --name z --keep-ahead 1")
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        HandFarm(bank).sql("UPDATE collections SET keep_ahead = 2")
    limit = {"PUZZLEFARM_SEED_TIMEOUT": "2"} if fault == "hang" else {}
    done = shell.run("top-up --json", status=1, SUMS_FAULTS=json.dumps({"all": fault}), **limit)
    assert done.json()["added"] == {"z": 1}
    assert ("in generate" in done.err) == (fault == "hang")
    assert failing(shell, "top-up-failing") == ["a"]
    shell.run("top-up")
    assert failing(shell, "top-up-failing") == []


def test_a_kept_quota_whose_game_kills_its_process_is_a_finding(shell):
    shell.run("run sums plenty --count 9")
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        HandFarm(bank).sql("UPDATE jobs SET count = 10, keep = true")
    assert "killed the process" in shell.run("top-up", status=1, SUMS_FAULTS='{"all": "crash"}').err
    assert failing(shell, "job-failed") == ["job 1"]


def test_a_top_up_that_is_stopped_ends_its_child_and_logs_nothing(cold_shell):
    shell = cold_shell
    shell.run("daily sums plenty --name a --keep-ahead 1")
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        HandFarm(bank).sql("UPDATE collections SET keep_ahead = 2")
    top_up = shell.start("top-up", SUMS_FAULTS='{"all": "hang"}')
    # One child is Python's tracker of semaphores, which complains of any that are left behind.
    wait_until(lambda: sum(child.num_threads() for child in top_up.children()) > 2)
    children = top_up.children()
    os.kill(top_up.pid, signal.SIGTERM)
    top_up.finish(status=130)
    wait_until(lambda: not any(map(is_running, children)))
    assert top_up.err == ""
    assert failing(shell, "top-up-failing") == []


def failing(shell, kind):
    return [one["subject"] for one in shell.run("status --json").json()["findings"] if one["kind"] == kind]
