"""The standing farm: `scheduler`, `worker` and `submit`, each in processes of its own."""

import json
import signal
import socket
import subprocess
import time

import pytest
from sqlalchemy import text

from puzzlefarm_workers.transport.broker import PROVE, make_app, queue_named
from tests.by_hand import faults
from tests.monitoring.scrapes import Scrape
from tests.servers import PASSWORD, PostgreSQL, Redis, free_port, program, wait_until
from tests.shell import fetch, is_running
from tests.standing import StandingFarm


@pytest.fixture
def standing(shell, postgresql, redis):
    return StandingFarm(shell, postgresql.new_database(), redis.url)


def test_a_job_is_served_on_either_database(shell, db, redis):
    farm = StandingFarm(shell, db, redis.url)
    waiting = shell.start("submit sums plenty --count 3000 --wait --json")
    wait_until(lambda: "No worker is taking work" in waiting.err)
    farm.worker("a", processes=2)
    farm.scheduler()
    assert waiting.finish().json()["outcomes"]["accepted"] == 3000
    (worker,) = shell.run("status --json").json()["workers"]
    assert (worker["name"], worker["host"], worker["cores"]) == ("a", socket.gethostname(), 2)
    assert (worker["version"], worker["state"]) == ("0.1.0", "working")
    assert shell.run("doctor --json").json()["ok"]
    assert (
        shell.run("submit sums few --count 99 --max-seeds 500 --wait --json", status=1).json()["state"]
        == "exhausted"
    )


@pytest.mark.usefixtures("cold_shell")
def test_every_process_may_start_before_the_database_and_the_broker(shell):
    with PostgreSQL() as server, Redis() as redis:
        port = free_port()
        shell.env |= {"PUZZLEFARM_DB": server.new_database(), "PUZZLEFARM_BROKER": redis.url}
        server.stop()
        redis.stop()
        services = [shell.start(name, PUZZLEFARM_LOG_FORMAT="json") for name in ("worker", "scheduler")]
        shell.start("monitor --port", port)
        wait_until(lambda: all("Cannot reach the database" in service.err for service in services))
        wait_until(lambda: fetch(port, "/healthz")[0] == 503)
        assert PASSWORD not in fetch(port, "/metrics")[1]
        server.start()
        wait_until(lambda: fetch(port, "/healthz")[0] == 200)
        redis.start()
        assert shell.run("submit sums plenty --count 10 --wait --json").json()["state"] == "done"
        for service in services:
            service.process.terminate()
            log = service.finish(0).err
            assert all(json.loads(line).keys() >= {"time", "level", "message"} for line in log.splitlines())
            assert PASSWORD not in log


def test_ten_processes_migrate_one_empty_database_at_once(shell, db):
    (shell.folder / "none.jsonl").touch()
    starts = [shell.start("import none.jsonl --db", db) for _ in range(10)]
    assert [started.finish().err for started in starts] == [""] * 10
    assert shell.run("status --json --db", db).json()["jobs"] == []


def test_sigterm_finishes_the_ranges_in_hand_and_leaves(standing):
    standing.scheduler(PUZZLEFARM_RANGE_SEEDS="80")
    worker = standing.worker("a")
    standing.submit("sums slow --set delay_ms=20 --count 100000")
    (held,) = wait_until(lambda: standing.ranges(state="leased"))
    children = worker.children()
    worker.signal_group(signal.SIGTERM)
    worker.finish(0)
    assert standing.report(1)["seeds"] > held.last
    assert not any(map(is_running, children))
    assert not standing.ranges(worker="a")
    standing.wait_for_workers(a="gone")


def test_workers_are_named_for_their_host_and_a_block_outlasts_a_restart(standing, shell):
    host = socket.gethostname()
    first = shell.start("worker --workers 1")
    standing.wait_for_workers(**{host: "working"})
    shell.start("worker --workers 1")
    standing.wait_for_workers(**{f"{host}-2": "working"})
    assert shell.run("block --json", host).json()["state"] == "blocked"
    first.kill()
    again = shell.start("worker --workers 1")
    wait_until(lambda: f"as {host}," in again.err)
    assert [worker["state"] for worker in standing.status()["workers"]] == ["blocked", "working"]


def test_in_a_rolling_upgrade_a_worker_that_differs_makes_nothing(standing, shell):
    standing.scheduler()
    standing.worker("new", SUMS_FAULTS='{"all": "drift"}')
    job = standing.submit("sums plenty --count 500")
    standing.wait_for_workers(new="mismatched")
    assert "No worker can serve it: every one is mismatched" in shell.run("status").out
    assert "new is mismatched" in shell.run("doctor", status=1).out
    assert standing.report(job)["seeds"] == 0
    standing.worker("old")
    standing.finish(job)
    assert shell.run("export").out == shell.run("generate sums plenty --seeds 0:500").out


def test_a_worker_whose_children_die_of_the_signature_is_mismatched(standing):
    standing.scheduler()
    standing.worker("a", SUMS_FAULTS='{"all": "crash"}')
    job = standing.submit("sums plenty --count 5")
    standing.wait_for_workers(a="mismatched")
    assert "twice killed or hung a process" in standing.report(job)["reason"]


def test_a_worker_goes_by_the_banks_rules_and_warns_of_a_file_that_sets_others(standing, shell):
    job = standing.submit("sums plenty --count 50")
    expected = shell.run("generate sums plenty --seeds 0:50").out
    (shell.folder / "puzzlefarm.toml").write_text("[rules.sums]\nmax_total = 5")
    standing.scheduler()
    worker = standing.worker("a")
    standing.finish(job)
    assert (shell.run("export").out, "puzzlefarm reverify" in worker.err) == (expected, True)


def test_a_bad_machine_is_found_by_an_audit_and_blocking_it_checks_all_that_it_made(standing, shell):
    port = free_port()
    shell.env |= {"PUZZLEFARM_AUDIT_SHARE": "1", "PUZZLEFARM_RANGE_SEEDS": "20"}
    shell.start("monitor --port", port)
    standing.scheduler()
    standing.worker("bad", SUMS_FAULTS=faults("plenty", drift=range(0, 200, 10)))
    standing.finish(standing.submit("sums plenty --seeds 0:200"))
    standing.worker("good")
    standing.wait(lambda status: len(status["disagreements"]) == 10)
    assert "The workers bad and good disagree" in shell.run("status").out
    assert Scrape(fetch(port, "/metrics")[1]).value("disagreements", author="bad", auditor="good") == 10
    shell.run("block bad")
    assert standing.status()["disagreements"] == []
    standing.wait(lambda status: status["jobs"][0]["live"] == 180)
    quarantined = shell.run("export --state quarantined").lines()
    assert [record["seed"] for record in quarantined] == list(range(0, 200, 10))
    assert all(record["quarantine"]["problems"] == ["wrong-seed"] for record in quarantined)


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_seed_that_ends_its_child_is_crashed_and_the_rest_is_banked(standing, fault):
    standing.scheduler()
    standing.worker("a", SUMS_FAULTS=faults("plenty", **{fault: [7]}), PUZZLEFARM_SEED_TIMEOUT="1")
    report = standing.finish(standing.submit("sums plenty --seeds 0:30"))
    assert (report["outcomes"]["accepted"], report["outcomes"]["crashed"], report["crashed_seeds"]) == (
        29,
        1,
        [7],
    )


def test_a_seed_that_outlasts_the_lease_is_no_fault(standing):
    standing.scheduler(PUZZLEFARM_LEASE_SECONDS="2")
    slow = {"SUMS_FAULTS": faults("plenty", dawdle=[3]), "PUZZLEFARM_LEASE_SECONDS": "2"}
    standing.worker("a", **slow)
    assert standing.finish(standing.submit("sums plenty --seeds 0:5"))["outcomes"]["accepted"] == 5


def test_a_worker_refuses_a_pickled_message(standing, redis):
    worker = standing.worker("a")
    standing.wait_for_workers(a="working")
    with standing.bank.reading() as session:
        queue = session.connection().exec_driver_sql("SELECT queue FROM workers").scalar()
    make_app(redis.url).send_task(PROVE, (1,), queue=queue_named(queue), serializer="pickle")
    wait_until(lambda: "Refusing to deserialize untrusted content of type pickle" in worker.err)


def test_tls_to_redis_needs_a_certificate_that_is_trusted(shell):
    key, certificate = shell.folder / "key.pem", shell.folder / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=farm -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    port, server = free_port(), Redis()
    plain = server.command()
    server.command = lambda: [
        *plain, "--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key,
        "--tls-auth-clients", "no",
    ]  # fmt: skip
    with server:
        url, job = f"rediss://:{PASSWORD}@127.0.0.1:{port}/0", "run sums plenty --count 5 --json --broker"
        assert "certificate verify failed" in shell.run(job, url, status=3).err
        assert shell.run(job, f"{url}?ssl_ca_certs={certificate}").json()["state"] == "done"


@pytest.mark.parametrize("service", ["scheduler", "worker"])
def test_a_standing_process_needs_a_shared_broker(cli, service, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert "--broker redis://" in cli(service, status=2).err


def test_a_worker_of_many_processes_needs_few_connections(standing):
    standing.scheduler()
    worker = standing.worker("a", processes=24)
    job = standing.submit("sums plenty --set delay_ms=20 --seeds 0:6000")
    ours = text("SELECT count(*) FROM pg_stat_activity WHERE application_name ~ :pids")
    counts = []
    while standing.report(job)["state"] in ("queued", "running"):
        pids = "pid (" + "|".join(str(one.pid) for one in [worker, *worker.children()]) + ") "
        with standing.bank.reading() as session:
            counts.append(session.connection().execute(ours, {"pids": pids}).scalar_one())
        time.sleep(0.2)
    assert standing.report(job)["seeds"] == 6000
    assert 1 <= max(counts) <= 4
