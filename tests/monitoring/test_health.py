"""Tests the findings that depend on time or on counts. The acceptance tests cover real faults."""

import json

import pytest

from puzzlefarm.settings import Settings
from puzzlefarm_jobs.worker_registry import scheduler_heartbeat
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_monitoring.health.jobs import yield_findings
from puzzlefarm_storage.tables import Tally
from tests.by_hand import faults

HOUR, DAY = 3600, 86_400


@pytest.fixture
def kinds(farm):
    farm.add_worker("first")
    scheduler_heartbeat(farm.bank, HOUR)
    return lambda **settings: [one.kind for one in read_health(farm.bank, Settings(**settings)).findings]


@pytest.mark.parametrize(
    ("before", "lately", "is_low"),
    [
        ((100_000, 10_000), (30_000, 600), True),
        ((100_000, 10_000), (30_000, 1600), False),
        ((100_000, 2000), (30_000, 600), False),
        ((100_000, 10_000), (0, 0), False),
        ((100_000, 10_000), (400, 0), False),
        ((10, 5), (30_000, 600), False),
    ],
    ids=["fell", "fell by less than half", "always low", "idle", "few tries", "lucky start"],
)
def test_a_yield_is_low_only_against_enough_history(before, lately, is_low):
    timeline = [[0, 0, 0], [HOUR, *before], [2 * HOUR, before[0] + lately[0], before[1] + lately[1]]]
    findings = yield_findings([Tally(game="g", recipe="r", timeline=timeline)], 2 * HOUR)
    assert [one.kind for one in findings] == ["yield-low"] * is_low


def test_a_job_that_makes_no_progress_for_no_known_cause_is_stalled(farm, kinds):
    farm.submit(count=10**6)
    farm.start()
    assert kinds() == []
    farm.sql("UPDATE jobs SET active_at = active_at - 60")
    assert kinds() == ["job-stalled"]


def test_a_job_may_wait_six_hours_behind_a_higher_priority(farm, kinds):
    farm.submit(count=10**6)
    farm.submit(recipe="few", count=5)
    farm.start()
    farm.sql("UPDATE jobs SET priority = 5 WHERE id = 1")
    farm.sql("UPDATE jobs SET active_at = active_at - :idle WHERE id = 2", idle=5 * HOUR)
    assert kinds() == ["job-waiting"]
    farm.sql("UPDATE jobs SET active_at = active_at - :idle WHERE id = 2", idle=2 * HOUR)
    assert kinds() == ["job-stalled"]


def test_an_exhausted_job_is_reported_for_a_day(farm, kinds):
    farm.run(recipe="few", count=99, max_seeds=50)
    assert kinds() == ["job-exhausted"]
    farm.sql("UPDATE jobs SET active_at = active_at - :age", age=DAY + 1)
    assert kinds() == []


def test_a_failed_check_is_reported_as_a_fault_in_the_game(farm, kinds, monkeypatch):
    monkeypatch.setattr("sums.FAULTS", json.loads(faults("plenty", lie=[25])))
    farm.run(count=50)
    assert kinds() == ["failed-checks"]


def test_a_quarantine_is_a_warning_for_a_day_and_a_nightly_check_can_be_overdue(farm, kinds):
    farm.run(count=50)
    farm.reverify(max_total=1_500_000)
    assert kinds() == ["newly-quarantined"]
    farm.sql("UPDATE reverifications SET ended_at = ended_at - :age", age=DAY + 1)
    assert kinds() == ["quarantined-stock"]
    farm.sql("UPDATE games SET reverified_at = reverified_at - :age", age=27 * HOUR)
    assert kinds() == ["reverification-overdue", "quarantined-stock"]
    assert kinds(reverify_at="never") == ["quarantined-stock"]
