"""Worker processes start whatever Python's default way of starting one is, or else the command says so."""

import sys

import psutil
import pytest

from tests.shell import is_running

JOB = "run sums plenty --count 50 --workers 2 --json"
MAIN = """
if __name__ == "__main__":
    from puzzlefarm_cli.main import main
    main()
"""
DEFAULT_METHOD = """
import billiard, multiprocessing
for library in (billiard, multiprocessing):
    library.set_start_method({!r}, force=True)
"""
CHILDREN_HANG = """
import os, pathlib, time, puzzlefarm_workers.pool
puzzlefarm_workers.pool._START_SECONDS = 2

def hang():
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(60)

os.register_at_fork(after_in_child=hang)
"""


def run_after(shell, preamble, line, status=0, **variables):
    shell.command = shell.folder / "command.py"
    shell.command.write_text(preamble + MAIN)
    return shell.start(line, prefix=[sys.executable], **variables).finish(status, seconds=60)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_job_runs_where_processes_are_not_forked_by_default(shell, method):
    # Celery sets this variable in the children that it spawns, so a command started by one inherits it.
    report = run_after(shell, DEFAULT_METHOD.format(method), JOB, FORKED_BY_MULTIPROCESSING="1").json()
    assert (report["state"], report["live"]) == ("done", 50)


def test_tune_and_compile_work_where_processes_are_spawned_by_default(shell):
    spawn = DEFAULT_METHOD.format("spawn")
    assert '"tries": 40' in run_after(shell, spawn, "tune sums plenty --tries 40 --json").out
    assert "sums is ready" in run_after(shell, spawn, "compile sums").err


def test_children_that_never_start_are_reported_and_ended(shell):
    assert "Only 0 of 2 worker processes started" in run_after(shell, CHILDREN_HANG, JOB, status=2).err
    children = [int(file.stem) for file in shell.folder.glob("*.pid")]
    assert len(children) == 3, "two of the pool, and the admitter"
    assert not [pid for pid in children if psutil.pid_exists(pid) and is_running(psutil.Process(pid))]
    assert run_after(shell, "", "status --json").json()["jobs"][0]["state"] == "paused"
