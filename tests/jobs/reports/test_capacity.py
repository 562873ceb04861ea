"""What limits the farm, and how many cores its open work could use."""

import pytest

from puzzlefarm_jobs.reports.capacity import estimate_capacity
from puzzlefarm_jobs.reports.hold_ups import Processes
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_jobs.reports.workers import WorkerReport
from puzzlefarm_jobs.worker_registry import scheduler_heartbeat
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_storage.tables import Job, Reverification, SchedulerRow, WorkerRow
from tests.monitoring.scrapes import Scrape

SEARCH = {"search": {"where": ["depth>=9"]}, "seeds": 1000}


def job(left=10**9, feeds=None, seeds=0, **columns):
    """Report on a running job with this many seeds left, which take 3 ms each."""
    measured = {"wall_seconds": 10 * feeds, "admitter_seconds": 10} if feeds else {}
    usual = {"id": 1, "game": "sums", "signature": "s", "state": "running", "seed_wall_seconds": 0.003}
    return JobReport(Job(**usual | measured | columns, seeds=seeds, seeds_due=seeds + left), 0)


def worker(cores, mismatches=(), **columns):
    row = WorkerRow(**{"name": "ash", "cores": cores, "deadline": 200} | columns)
    return WorkerReport(row, 100, dict(mismatches), None)


def capacity(jobs=(), workers=(), checks=(), has_scheduler=True):
    schedulers = [SchedulerRow(host="box", deadline=200, sending_since=1)] * has_scheduler
    return estimate_capacity(jobs, checks, Processes(workers, schedulers, 100))


@pytest.mark.parametrize(
    ("jobs", "usable"),
    [
        pytest.param([], 0, id="no jobs"),
        pytest.param([job(state=state) for state in ("paused", "done", "failed")], 0, id="none active"),
        pytest.param([job(left=1), job(left=1)], 1, id="any work"),
        pytest.param([job(left=120_000)], 12, id="half a minute each"),
        pytest.param([job(left=120_000, state="queued")], 12, id="queued"),
        pytest.param([job(max_seeds=50_000)], 5, id="a budget"),
        pytest.param([job(left=3, seed_wall_seconds=600)], 3, id="one core for a seed"),
        pytest.param([job(left=120_000, seed_seconds=0.001)], 12, id="the clock before CPU time"),
        pytest.param([job(seed_wall_seconds=0)], 1, id="not timed"),
        pytest.param([job()], 100, id="admission assumed"),
        pytest.param([job(wall_seconds=0.4, admitter_seconds=0.2)], 100, id="too little measured"),
        pytest.param([job(feeds=20)], 20, id="admission measured"),
        pytest.param([job(feeds=20), job(feeds=60)], 40, id="one game shares admission"),
        pytest.param([job(feeds=20), job(feeds=60, game="other")], 80, id="two games do not"),
        pytest.param([job(left=100_000, feeds=20), job(left=100_000, feeds=60)], 20, id="two small jobs"),
        pytest.param([job(**SEARCH, outcomes={"accepted": 250, "unwanted": 750})], 400, id="misses are free"),
        pytest.param([job(**SEARCH, left=500_000), job(feeds=20)], 70, id="only misses"),
        pytest.param([job(feeds=5000)], 1000, id="the cap"),
    ],
)
def test_the_usable_cores_follow_from_the_work_left_and_from_admission(jobs, usable):
    assert capacity(jobs).usable_cores == usable


def test_reverifications_count_until_they_end():
    assert capacity(checks=[Reverification(due=4_000_000, checked=1_000_000)]).usable_cores == 10
    assert capacity(checks=[Reverification()]).usable_cores == 1
    assert capacity(checks=[Reverification(due=4_000_000, ended_at=50)]).usable_cores == 0


@pytest.mark.parametrize(
    ("jobs", "cores", "limit", "words"),
    [
        ([], 1, "work", "Lack of work limits the farm: it has 1 core, and no job is queued or running."),
        ([job(left=30_000)], 8, "work", "it has 8 cores, and its open work could use 3."),
        (
            [job(feeds=20)],
            19,
            "cores",
            "Cores limit the farm: it has 19 cores, and its open work could use 20.",
        ),
        ([job(feeds=20)], 20, "admission", "could use 20. More would wait for the admission of sums"),
        ([job(feeds=5000)], 1200, "cores", "could use 1,000. The estimate stops at 1,000"),
    ],
)
def test_the_limit_is_named_with_both_counts(jobs, cores, limit, words):
    found = capacity(jobs, [worker(cores)])
    assert found.limit == limit
    assert words in found.in_words


def test_no_more_cores_are_asked_for_while_the_workers_wait_for_the_database():
    waiting = worker(8, busy_share=0.4, database_share=0.6)
    found = capacity([job()], [waiting, worker(8, busy_share=1)])
    assert (found.limit, found.usable_cores, found.busy_share) == ("database", 16, 0.7)
    assert "wait for the database 30% of the time" in found.in_words
    assert capacity([job(left=30_000)], [waiting]).usable_cores == 3
    assert capacity([job()], [waiting, worker(56)]).limit == "cores"
    assert capacity([], [waiting]).limit == "work"


def test_only_workers_that_take_work_count():
    absent = [{"deadline": 0}, {"order": "block"}, {"order": "drain"}, {"leaving": True}]
    found = capacity([job()], [worker(2), *(worker(8, database_share=1, **why) for why in absent)])
    assert (found.limit, found.cores, found.database_share) == ("cores", 2, 0)


def test_no_machines_are_asked_for_work_that_is_stuck_for_another_reason():
    for found in (
        capacity([job()], [worker(8)], has_scheduler=False),
        capacity([job()], [worker(8, mismatches={"s": "It differs."})]),
        capacity([], [worker(8)], [Reverification(due=10**8)], has_scheduler=False),
    ):
        assert (found.limit, found.usable_cores) == ("work", 1)
        assert "leaves out work that is stuck" in found.in_words


@pytest.mark.slow
def test_status_and_the_metrics_agree_from_an_empty_farm_to_a_busy_one(farm, db, cli):
    def shown():
        found = cli("status --json --db", db).json()["capacity"]
        assert found["message"] in cli("status --db", db).out
        scrape = Scrape(exposition(farm.bank).decode())
        limits = dict.fromkeys(("cores", "admission", "database", "work"), 0)
        assert scrape.by("limit", "limit") == limits | {found["limit"]: 1}
        assert (scrape.value("cores"), scrape.value("usable_cores")) == (
            found["cores"],
            found["usable_cores"],
        )
        return found["limit"], found["cores"], found["usable_cores"]

    scheduler_heartbeat(farm.bank, 3600)
    assert shown() == ("work", 0, 0)
    farm.submit(seeds=range(10**9))
    farm.sql("UPDATE jobs SET seed_wall_seconds = 0.003")
    assert shown() == ("cores", 0, 100)
    farm.add_worker("ash")
    farm.sql("UPDATE jobs SET wall_seconds = 500, admitter_seconds = 10")
    assert shown() == ("cores", 1, 50)
    farm.sql("UPDATE workers SET cores = 64")
    assert shown() == ("admission", 64, 50)
    farm.sql("UPDATE workers SET cores = 16, database_share = 0.5")
    assert shown() == ("database", 16, 16)


def test_a_reverification_that_is_queued_asks_for_a_core(farm):
    farm.run(count=3)
    assert read_status(farm.bank).capacity.usable_cores == 0
    farm.request(everything=True)
    assert read_status(farm.bank).capacity.usable_cores == 1
