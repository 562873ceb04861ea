"""Real processes are frozen while they hold locks, and the others go on."""

import multiprocessing
import os
import random
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import pytest
from sqlalchemy import text

from puzzlefarm_jobs.scheduling import reclaim_and_load
from puzzlefarm_jobs.worker_orders import block_worker
from puzzlefarm_storage import engines
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.locks import waits
from puzzlefarm_storage.queries.games import lock_game
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import PgBouncer, wait_until

BOUND = 1.0


@pytest.fixture(autouse=True)
def _short_bound(monkeypatch):
    monkeypatch.setattr(waits, "STALL_SECONDS", BOUND)


@pytest.fixture(params=["direct", "pgbouncer"])
def url(request, postgresql):
    url = postgresql.new_role_and_database()
    if request.param == "direct":
        yield url
    else:
        with PgBouncer(url) as bouncer:
            yield bouncer.url


def farm_at(url):
    """Set up a farm with a longer stall limit, since compiling and importing may outlast the short one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(waits, "STALL_SECONDS", 5 * BOUND)
        farm = HandFarm(open_bank(url, create=True), lease_seconds=2, range_seeds=200)
        farm.run(count=3)
    return farm


@pytest.fixture
def farm(url):
    farm = farm_at(url)
    with farm.bank:
        yield farm


@pytest.fixture
def fork(monkeypatch):
    """Runs a function in a process that others know as a worker."""
    monkeypatch.setattr(sys, "argv", ["puzzlefarm", "worker"])
    started = []

    def start(function, *arguments):
        started.append(multiprocessing.get_context("fork").Process(target=function, args=arguments))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()


def freeze():
    os.kill(os.getpid(), signal.SIGSTOP)


def frozen(process):
    wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED, pause=0.005)
    return process


def driver_of(session):
    return session.connection().connection.driver_connection


def between_statements(session):
    freeze()


def in_copy(session):
    with driver_of(session).cursor().copy("COPY puzzles (id) FROM STDIN"):
        freeze()


def while_a_result_is_sent(session):
    driver_of(session).pgconn.send_query(b"SELECT repeat('x', 10000) FROM generate_series(1, 10000)")
    freeze()


def in_a_pipeline(session):
    connection = driver_of(session).pgconn
    connection.enter_pipeline_mode()
    connection.send_query_params(b"SELECT 1", None)
    connection.send_flush_request()
    connection.flush()
    freeze()


def hold_the_game_lock(bank, then):
    with bank.writing() as session:
        lock_game(session, "sums")
        then(session)


def take_the_game_lock(bank):
    """Return the game's name once locked, or None after a timeout, so that the caller can retry."""
    with suppress(ServiceFault), bank.writing() as session:
        return lock_game(session, "sums").name
    return None


def take_the_scheduler_lock(bank):
    with suppress(ServiceFault), reclaim_and_load(bank) as snapshot:
        return snapshot is not None
    return False


@pytest.mark.parametrize("point", [between_statements, in_copy, while_a_result_is_sent, in_a_pipeline])
def test_a_frozen_holder_loses_the_games_lock(farm, fork, point):
    frozen(fork(hold_the_game_lock, farm.bank, point))
    assert wait_until(lambda: take_the_game_lock(farm.bank), 20) == "sums"


def test_a_command_says_whose_lock_it_waits_for(farm, fork, caplog, monkeypatch):
    # On a busy machine, the holder must last until the waiter has connected to ask who it is.
    monkeypatch.setattr(waits, "STALL_SECONDS", 4 * BOUND)
    holder = frozen(fork(hold_the_game_lock, farm.bank, in_copy))
    with suppress(ServiceFault):
        block_worker(farm.bank, "first")
    assert f"held by puzzlefarm worker, pid {holder.pid} on {socket.gethostname()[:20]}" in caplog.text


def test_a_scheduler_frees_a_lock_that_nobody_waits_for(farm, fork):
    def hold_the_scheduler_lock():
        with reclaim_and_load(farm.bank) as snapshot:
            while_a_result_is_sent(snapshot._session)

    frozen(fork(hold_the_scheduler_lock))
    assert wait_until(lambda: take_the_scheduler_lock(farm.bank), 20)


def test_frozen_waiters_do_not_get_the_lock_in_their_turn(farm, fork, monkeypatch):
    monkeypatch.setattr(waits, "STALL_SECONDS", 5 * BOUND)
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with farm.bank.writing(patient=True) as session:
        lock_game(session, "sums")
        waiter = fork(hold_the_game_lock, farm.bank, between_statements)
        wait_until(lambda: session.exec(text(waiting)).one() == (1,))
        os.kill(waiter.pid, signal.SIGSTOP)
        wait_until(lambda: session.exec(text(waiting)).one() == (0,), 5 * BOUND)
    assert farm.sql("SELECT name FROM games FOR NO KEY UPDATE NOWAIT") == [("sums",)]


def test_waiters_that_fill_a_pooler_still_get_the_lock(postgresql, fork):
    with PgBouncer(postgresql.new_role_and_database(), default_pool_size=2) as bouncer:
        bank = farm_at(bouncer.url).bank
        frozen(fork(hold_the_game_lock, bank, in_copy))
        assert wait_until(lambda: take_the_game_lock(bank), 20) == "sums"


def test_the_others_go_on_whenever_a_farm_is_frozen_and_no_seed_counts_twice(farm, fork):
    def work():
        while True:
            with suppress(ServiceFault):
                farm.step()

    job, chance = farm.submit(count=10**6), random.Random(1)
    worker = fork(work)
    for _ in range(15):
        time.sleep(chance.uniform(0.02, 0.3))
        os.kill(worker.pid, signal.SIGSTOP)
        assert wait_until(lambda: take_the_game_lock(farm.bank) and take_the_scheduler_lock(farm.bank), 20)
        os.kill(worker.pid, signal.SIGCONT)
    seeds = farm.report(job).job.seeds
    wait_until(lambda: farm.report(job).job.seeds > seeds)
    worker.kill()
    counts = "SELECT count(*), count(DISTINCT seed), (SELECT sum(live) FROM tallies) FROM puzzles"
    assert len(set(farm.sql(counts)[0])) == 1


def test_a_holder_that_works_for_long_is_left_alone(farm):
    def work(session):
        locked.append(True)
        session.exec(text(f"SELECT pg_sleep({2 * BOUND})"))
        for _ in range(20):
            session.exec(text("UPDATE games SET epoch = epoch + 1"))
            time.sleep(BOUND / 10)

    locked, (before,) = [], farm.sql("SELECT epoch FROM games")[0]
    with ThreadPoolExecutor() as threads:
        holder = threads.submit(hold_the_game_lock, farm.bank, work)
        wait_until(lambda: locked)
        wait_until(lambda: take_the_game_lock(farm.bank))
        holder.result()
    assert farm.sql("SELECT epoch FROM games") == [(before + 20,)]


def test_a_slow_snapshot_is_ended_only_if_it_holds_up_another(farm):
    with farm.bank.snapshot() as session:
        session.exec(text("SELECT FROM puzzles"))
        time.sleep(1.5 * BOUND)
        assert take_the_scheduler_lock(farm.bank)
        assert session.exec(text("SELECT count(*) FROM puzzles")).one() == (3,)
        with farm.bank.writing(patient=True) as migration:
            migration.exec(text("LOCK TABLE puzzles"))
        with pytest.raises(ServiceFault), farm.bank.translating_errors():
            session.exec(text("SELECT 1"))
        session.rollback()


def test_another_programs_transaction_is_named_and_never_ended(farm, url):
    with psycopg.connect(url, application_name="psql") as other:
        other.execute("SELECT FROM games FOR UPDATE")
        with pytest.raises(ServiceFault, match="held by psql") as caught:
            block_worker(farm.bank, "first")
        assert caught.value.kind == "database-locked"
        assert other.execute("SELECT 1").fetchone() == (1,)


on_linux = pytest.mark.skipif(not Path("/proc/locks").exists(), reason="Only Linux names a lock's holder.")


@pytest.mark.slow
@on_linux
def test_a_frozen_child_loses_sqlites_lock(tmp_path, fork):
    bank = farm_at(tmp_path / "bank.db").bank
    child = frozen(fork(hold_the_game_lock, bank, between_statements))
    assert take_the_game_lock(bank) == "sums"
    child.join()
    assert child.exitcode == -signal.SIGKILL


@pytest.mark.slow
@on_linux
def test_any_other_holder_of_sqlites_lock_is_named_and_left_alone(tmp_path, fork, monkeypatch):
    monkeypatch.setattr(engines, "_SQLITE_BUSY_SECONDS", 2 * BOUND)
    bank = farm_at(tmp_path / "bank.db").bank
    holder = frozen(fork(hold_the_game_lock, bank, between_statements))

    def wait_as_its_sibling():
        with pytest.raises(ServiceFault, match=rf"pid {holder.pid} \(stopped"):
            block_worker(bank, "first")

    waiter = fork(wait_as_its_sibling)
    waiter.join()
    assert (waiter.exitcode, holder.is_alive()) == (0, True)
