"""A job that suffers a fault ends with the export and counts of a calm run on one worker."""

import ctypes
import json
import os
import secrets
import signal
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from redis import RedisError

from tests.servers import PASSWORD, PostgreSQL, Redis, program, wait_until
from tests.shell import CALM_JOB, Shell, counts_of
from tests.standing import StandingFarm

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")


@pytest.fixture
def standing(shell, postgresql, redis):
    return StandingFarm(shell, postgresql.new_database(), redis.url, range_seeds=25)


def start_job(farm):
    """Returns in the middle of the job."""
    farm.wait(lambda status: status["schedulers"] and status["workers"])
    farm.submit(CALM_JOB)
    farm.wait(lambda status: status["jobs"][0]["seeds"])
    assert farm.report(1)["state"] == "running"


def assert_ends_as_if_calm(farm, calm):
    assert (counts_of(farm.finish(1)), farm.shell.run("export").out) == calm
    for started in farm.shell.started:
        assert PASSWORD not in started.err
        assert "Traceback" not in started.err


def test_a_pool_child_is_killed(standing, calm):
    standing.scheduler()
    worker = standing.worker("a", processes=2)
    start_job(standing)
    standing.freeze_with_a_lease(worker, "a")
    for child in worker.children():
        child.kill()
    worker.signal_group(signal.SIGCONT)
    assert_ends_as_if_calm(standing, calm)


def test_a_whole_worker_is_killed_and_its_work_is_taken_up_within_30_s(standing, calm):
    del standing.shell.env["PUZZLEFARM_LEASE_SECONDS"]
    standing.scheduler()
    doomed, _ = standing.worker("a"), standing.worker("b")
    standing.wait_for_workers(a="working", b="working")
    start_job(standing)
    lost = standing.freeze_with_a_lease(doomed, "a")
    doomed.kill()
    standing.wait(lambda status: status["jobs"][0]["seeds"] > lost.last, seconds=30)
    assert_ends_as_if_calm(standing, calm)
    standing.wait_for_workers(a="gone", b="working")


def test_a_scheduler_is_killed_and_the_second_carries_on(standing, calm):
    first, second = standing.scheduler(), standing.scheduler()
    standing.worker("a", processes=2)
    wait_until(lambda: "Scheduling" in first.err and "Scheduling" in second.err)
    start_job(standing)
    first.kill()
    standing.wait_for_progress(1, seconds=30)
    assert_ends_as_if_calm(standing, calm)


def test_the_only_scheduler_is_killed_and_another_is_started(standing, calm):
    first = standing.scheduler()
    standing.worker("a")
    start_job(standing)
    first.kill()
    standing.wait(lambda status: "No scheduler is running" in (status["jobs"][0]["reason"] or ""))
    standing.scheduler()
    standing.wait_for_progress(1, seconds=30)
    assert_ends_as_if_calm(standing, calm)


def test_a_worker_is_frozen_past_its_lease_and_woken(standing, calm):
    standing.scheduler()
    frozen, _ = standing.worker("a"), standing.worker("b")
    standing.wait_for_workers(a="working", b="working")
    start_job(standing)
    held = standing.freeze_with_a_lease(frozen, "a")
    standing.wait(lambda status: status["jobs"][0]["seeds"] > held.last)
    frozen.signal_group(signal.SIGCONT)
    standing.wait_for_workers(a="working")
    assert_ends_as_if_calm(standing, calm)


@pytest.mark.parametrize("fault", ["restarted empty", "frozen"])
def test_redis_is(fault, standing, redis, calm):
    scheduler, _ = standing.scheduler(), standing.worker("a", processes=2)
    start_job(standing)
    redis.process.send_signal(signal.SIGSTOP) if fault == "frozen" else redis.stop()
    wait_until(lambda: "Cannot reach the broker" in scheduler.err)
    assert standing.report(1)["state"] == "running"
    redis.process.send_signal(signal.SIGCONT) if fault == "frozen" else redis.start()
    assert_ends_as_if_calm(standing, calm)


def test_postgresql_is_restarted(shell, redis, calm):
    with PostgreSQL() as server:
        farm = StandingFarm(shell, server.new_database(), redis.url, range_seeds=25)
        scheduler, _ = farm.scheduler(), farm.worker("a", processes=2)
        start_job(farm)
        server.stop()
        wait_until(lambda: "Cannot reach the database" in scheduler.err)
        shell.run("status", status=3)
        server.start()
        assert_ends_as_if_calm(farm, calm)


def test_every_message_is_delivered_twice_and_holds_only_ids(standing, redis, calm):
    client, doubled = redis.client(), {}

    def double_each_push(monitor):
        with suppress(RedisError):
            while line := monitor.connection.read_response().decode():
                words = line.partition("] ")[2].split(" ", 2)
                if words[0] == '"LPUSH"' and (message := json.loads(words[2])) not in doubled:
                    doubled[message] = client.lpush(json.loads(words[1]), message)

    threading.Thread(
        target=double_each_push, args=(redis.client().monitor().__enter__(),), daemon=True
    ).start()
    standing.scheduler()
    standing.worker("a", processes=2)
    start_job(standing)
    assert_ends_as_if_calm(standing, calm)
    messages = [json.loads(message) for message in list(doubled)]
    assert len(messages) > calm[0]["seeds"] / 25
    assert {message["content-type"] for message in messages} == {"application/json"}
    assert all(set(message["headers"]["argsrepr"]) <= set("(0123456789, )") for message in messages)


def ip(*words):
    subprocess.run([program("ip"), *words], check=True, capture_output=True)


@contextmanager
def two_hosts():
    """Two network namespaces that reach only each other. This thread, and all it starts, is in the first."""
    near, far = (f"farm-{secrets.token_hex(3)}" for _ in range(2))
    enter, network = ctypes.CDLL(None).setns, 0x40000000
    with ExitStack() as undo:
        for name in (near, far):
            try:
                ip("netns", "add", name)
            except subprocess.CalledProcessError as error:
                pytest.skip(f"network namespaces are not allowed here: {error.stderr}")
            undo.callback(ip, "netns", "delete", name)
        ip("-n", near, "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", far)
        for name, address in ((near, "192.0.2.1/30"), (far, "192.0.2.2/30")):
            ip("-n", name, "address", "add", address, "dev", "wire")
            for link in ("lo", "wire"):
                ip("-n", name, "link", "set", link, "up")
        home = undo.enter_context(Path("/proc/thread-self/ns/net").open())
        assert enter(undo.enter_context(Path("/run/netns", near).open()).fileno(), network) == 0
        undo.callback(enter, home.fileno(), network)
        yield far


@needs_root
@pytest.mark.usefixtures("cold_shell")
def test_a_worker_on_another_host_is_cut_off_and_reconnected(shell, calm):
    hosts = ("127.0.0.1", "192.0.2.1")
    with two_hosts() as far, PostgreSQL(hosts) as server, Redis(hosts) as redis, shell:
        db = server.new_database()
        farm = StandingFarm(shell, db, redis.url, range_seeds=25)
        urls = {"PUZZLEFARM_DB": db.replace(*hosts), "PUZZLEFARM_BROKER": redis.url.replace(*hosts)}
        farm.scheduler()
        remote = farm.worker("far", prefix=[program("ip"), "netns", "exec", far], **urls)
        start_job(farm)
        held = farm.freeze_with_a_lease(remote, "far")
        ip("-n", far, "link", "set", "wire", "down")
        remote.signal_group(signal.SIGCONT)

        near = farm.worker("near")
        farm.wait(lambda status: status["jobs"][0]["seeds"] > held.last)
        near.kill()
        farm.wait_for_workers(far="gone")
        assert farm.report(1)["state"] == "running"
        # Long enough for its connections to be given up, not merely delayed.
        time.sleep(10)
        ip("-n", far, "link", "set", "wire", "up")
        assert_ends_as_if_calm(farm, calm)


@needs_root
def test_a_full_disk_under_sqlite_is_a_clear_error_and_the_job_resumes(shell, calm):
    disk = shell.folder / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "none", disk]).returncode:
        pytest.skip("mounting is not allowed here")
    shell.env |= {"PUZZLEFARM_DB": f"sqlite:///{disk}/bank.db", "PUZZLEFARM_RANGE_SEEDS": "200"}
    try:
        error = shell.run(f"run {CALM_JOB} --json", status=3).err
        assert "disk is full. Free some disk space" in error
        assert "Traceback" not in error
        subprocess.run(["mount", "-o", "remount,size=100m", disk], check=True)
        assert 0 < shell.run("status --json").json()["jobs"][0]["live"] < 2000
        assert (counts_of(shell.run(f"run {CALM_JOB} --json").json()), shell.run("export").out) == calm
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_search_goes_on_after_its_worker_and_its_scheduler_are_killed(standing, tmp_path):
    job = "seiche six-fish --where what_ifs>=5 --count 80"
    with Shell(tmp_path / "calm") as shell:
        calm = counts_of(shell.run(f"run {job} --workers 1 --json").json()), shell.run("export").out
    standing.shell.env["PUZZLEFARM_RANGE_SECONDS"] = "0.1"
    first = [standing.scheduler(), standing.worker("a", processes=2)]
    standing.submit(job)
    standing.wait(lambda status: status["jobs"][0]["seeds"] > 1000)
    for process in first:
        process.kill()
    assert standing.report(1)["state"] == "running"
    standing.scheduler()
    standing.worker("b", processes=2)
    assert_ends_as_if_calm(standing, calm)
