import os
import socket
import subprocess

import pytest
from sqlalchemy import update

from puzzlefarm import BadInput, Settings
from puzzlefarm_storage.sql import Now
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.identity import check_name, describe_worker, join_as, join_by_host_name

SETTINGS = Settings(workers=1)


def change_workers(bank, **values):
    with bank.writing() as session:
        session.exec(update(WorkerRow).values(**values))


def pid_of(process):
    if process == "ended":
        with subprocess.Popen(["true"]) as ended:
            return ended.pid
    return os.getpid() if process == "this" else os.getppid()


@pytest.mark.parametrize("name", ["", "-rack", "rack 7", "rack/7", "rack\n", "x" * 101])
def test_a_bad_name_is_refused(name):
    check_name("rack-7.b_2@site")
    with pytest.raises(BadInput, match="up to 100 letters"):
        check_name(name)


def test_each_start_gets_a_new_queue_and_only_a_nameless_worker_is_local():
    rows = [describe_worker(SETTINGS, name) for name in ("rack", "rack", None)]
    assert len({row.queue for row in rows}) == 3
    assert [row.local for row in rows] == [False, False, True]


def test_a_workers_row_holds_no_password():
    row = describe_worker(Settings(broker="redis://:hunter2@127.0.0.1:6379/0"))
    assert "127.0.0.1:6379" in row.broker
    assert "hunter2" not in row.broker


@pytest.mark.parametrize(
    ("same_host", "process", "seconds_overdue", "is_free"),
    [
        (False, "ended", -600, False),
        (False, "running", 1, True),
        (True, "running", 600, False),
        (True, "running", 4000, True),
        (True, "ended", -600, True),
        (True, "this", -600, True),
    ],
)
def test_a_name_is_free_only_when_its_holder_is_dead(bank, same_host, process, seconds_overdue, is_free):
    join_as(bank, SETTINGS, describe_worker(SETTINGS, "rack"))
    host = socket.gethostname() if same_host else "elsewhere"
    change_workers(bank, host=host, pid=pid_of(process), deadline=Now() - seconds_overdue)
    assert join_as(bank, SETTINGS, describe_worker(SETTINGS, "rack")) == is_free


def test_workers_on_one_host_are_numbered(bank):
    names, host = [], socket.gethostname()
    for _ in range(3):
        names.append(join_by_host_name(bank, SETTINGS).name)
        change_workers(bank, pid=pid_of("running"))
    assert names == [host, f"{host}-2", f"{host}-3"]
