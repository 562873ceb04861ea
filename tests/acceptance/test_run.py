"""`puzzlefarm run`, with real Celery prefork workers."""

import os
import pty
import shutil
import signal
import subprocess

import pytest

from tests.by_hand import faults
from tests.servers import PASSWORD, free_port, wait_until
from tests.shell import CALM_JOB, COMMAND, counts_of, is_running

JOB = f"run {CALM_JOB} --json"
ENDLESS = "run sums slow --count 1000000 --workers 2"


def jobs(shell):
    status = shell.run("status --json", status=None)
    return status.json()["jobs"] if status.status == 0 else []


def under_way(shell, line=ENDLESS, **variables):
    started = shell.start(line, **variables)
    wait_until(lambda: any(job["seeds"] for job in jobs(shell)), pause=0.2)
    return started


def test_three_workers_give_the_export_and_counts_of_one(shell, calm, db):
    report = shell.run(JOB, "--workers", 3, "--db", db, PUZZLEFARM_RANGE_SEEDS="61").json()
    assert (counts_of(report), shell.run("export --db", db).out) == calm
    assert (report["state"], report["outcomes"]["accepted"]) == ("done", 2000)
    assert report["outcomes"]["lookalike"] > 0


@pytest.mark.usefixtures("cold_shell")
def test_redis_gives_the_same_and_keeps_no_queue_for_good(shell, calm, redis):
    report = shell.run(JOB, "--broker", redis.url).json()
    assert (counts_of(report), shell.run("export").out) == calm
    client = redis.client()
    assert client.info("commandstats")["cmdstat_lpush"]["calls"] > 2
    assert [key for key in client.scan_iter("puzzlefarm*") if client.ttl(key) == -1] == []


def test_a_run_that_is_killed_and_started_again_gives_the_same(shell, calm, db):
    shell.env |= {"PUZZLEFARM_DB": db, "PUZZLEFARM_LEASE_SECONDS": "2"}
    started = under_way(shell, JOB, PUZZLEFARM_RANGE_SEEDS="1")
    started.process.kill()
    started.finish(-signal.SIGKILL)
    assert 0 < jobs(shell)[0]["live"] < 2000
    report = shell.run(JOB).json()
    assert (report["job"], counts_of(report), shell.run("export").out) == (1, *calm)


def test_a_job_that_was_killed_does_not_hold_up_another(shell, db):
    shell.env |= {"PUZZLEFARM_DB": db, "PUZZLEFARM_LEASE_SECONDS": "2"}
    under_way(shell).kill()
    assert shell.run("run sums slow --seeds 9000000:9000010 --json").json()["seeds"] == 10


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_stops_every_process_and_blames_no_seed(shell, number):
    started = under_way(shell)
    children = started.children()
    started.signal_group(number)
    result = started.finish(130, seconds=3)
    assert (len(children), any(map(is_running, children))) == (3, False), "two of the pool, and the admitter"
    assert "Traceback" not in result.err
    status = shell.run("status --json").json()
    assert (status["jobs"][0]["state"], status["jobs"][0]["crashed_seeds"], status["workers"]) == (
        "paused",
        [],
        [],
    )


def test_ctrl_c_stops_the_first_run_while_it_compiles(shell):
    started = shell.start(JOB, PUZZLEFARM_CACHE=str(shell.folder / "cache"))
    wait_until(lambda: "Compiling seiche" in started.err)
    started.signal_group(signal.SIGINT)
    assert "Traceback" not in started.finish(130, seconds=3).err


def test_no_child_outlives_a_killed_main_process_even_in_a_hung_seed(shell):
    started = under_way(shell, SUMS_FAULTS=faults("slow", hang=[200]), PUZZLEFARM_RANGE_SEEDS="20")
    children = started.children()
    started.process.kill()
    assert len(children) == 3
    wait_until(lambda: not any(map(is_running, children)), seconds=10)


def test_killing_idle_and_busy_children_loses_nothing(shell):
    started = under_way(shell, "run sums slow --seeds 0:4000 --workers 3 --json", PUZZLEFARM_RANGE_SEEDS="50")
    for child in started.children():
        child.kill()
    assert started.finish().json()["outcomes"]["accepted"] == 4000


@pytest.mark.parametrize("fault", ["crash", "hang", "raise"])
def test_a_bad_seed_is_crashed_and_the_rest_of_its_range_is_banked(shell, fault):
    variables = {"SUMS_FAULTS": faults("plenty", **{fault: [17]}), "PUZZLEFARM_SEED_TIMEOUT": "1"}
    report = shell.run("run sums plenty --seeds 0:40 --json", **variables).json()
    assert (report["state"], report["outcomes"]["crashed"], report["crashed_seeds"]) == ("done", 1, [17])
    assert [record["seed"] for record in shell.run("export").lines()] == [*range(17), *range(18, 40)]


def test_a_job_whose_seeds_all_crash_fails_and_goes_on_once_the_game_is_mended(shell):
    result = shell.run(
        "run sums plenty --count 99 --json", status=1, SUMS_FAULTS=faults("plenty", **{"raise": range(99)})
    )
    assert (result.json()["state"], result.json()["seeds"]) == ("failed", 20)
    assert "ArithmeticError: a fault in the game" in result.err
    assert shell.run("run sums plenty --count 99 --json").json()["live"] == 99


def test_a_puzzle_that_fails_its_own_check_is_never_banked(shell):
    report = shell.run("run sums plenty --seeds 0:5 --json", SUMS_FAULTS=faults("plenty", lie=[2])).json()
    assert report["outcomes"]["failed-check"] == 1
    assert [record["seed"] for record in shell.run("export").lines()] == [0, 1, 3, 4]


def test_a_recipe_that_runs_dry_is_exhausted_and_says_why(shell):
    result = shell.run("run seiche one-fish --count 100", status=1)
    assert "exhausted. The bank holds 16 " in result.out
    assert "run dry: 16 of the last 20,000 seeds" in result.out


def test_a_second_run_waits_and_says_so(shell):
    first = under_way(shell)
    second = shell.start("run sums plenty --count 5 --json")
    wait_until(lambda: "Waiting for it to end" in second.err)
    first.kill()
    assert second.finish().json()["state"] == "done"
    assert [job["state"] for job in jobs(shell)] == ["paused", "done"]


def test_repeating_a_finished_job_prints_its_report_and_the_file_stands_alone(shell):
    first = shell.run("run sums plenty --count 50 --json").json()
    shutil.copy(shell.folder / "puzzlefarm.db", shell.folder / "copy.db")
    assert shell.run("run SUMS Plenty --count 50 --json --db sqlite:///copy.db").json() == first


def test_it_prints_plain_progress_then_the_outcomes_and_one_puzzle(shell):
    result = shell.run("run seiche six-fish --count 100")
    assert all(words in result.err for words in ("100/100 ponds", "yield", "ponds/s", "left"))
    assert "\x1b" not in result.err
    assert all(words in result.out for words in ("done", "accepted", "┌", "seiche:six-fish:"))


def test_a_terminal_gets_a_bar(shell):
    ours, theirs = pty.openpty()
    command = [COMMAND, "run", "sums", "slow", "--count", "300"]
    env = shell.env | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, cwd=shell.folder, env=env, stdout=theirs, stderr=theirs):
        shown = b""
        while b"share" not in shown:
            shown += os.read(ours, 4096)
    assert all(words in shown.decode() for words in ("━━━", "300/300 sums", "sums/s"))


@pytest.mark.usefixtures("cold_shell")
def test_files_in_the_current_folder_do_not_shadow_the_farms_packages(shell):
    for name in ("storage", "workers", "scheduler", "cli", "tasks", "celeryconfig"):
        (shell.folder / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    assert (
        shell.run("run sums plenty --count 5 --json", CELERY_BROKER_URL="nonsense://").json()["state"]
        == "done"
    )


def test_a_broker_that_is_down_or_refuses_exits_3_with_no_password(shell, redis):
    for url, cause in (
        (f"redis://:{PASSWORD}@127.0.0.1:{free_port()}/0", "Cannot reach the broker"),
        (redis.url.replace(PASSWORD, f"{PASSWORD}x"), "Check the password"),
    ):
        result = shell.run("run sums plenty --count 5 --broker", url, status=3)
        assert cause in result.err
        assert PASSWORD not in result.err
        assert len(result.err.splitlines()) == 1


def test_a_closed_pipe_is_no_error_to_read(shell):
    line = f"{COMMAND} generate sums plenty --seeds 0:100000 | head -n 1"
    done = subprocess.run(line, shell=True, env=shell.env, capture_output=True, text=True)
    assert (len(done.stdout.splitlines()), done.stderr) == (1, "")
