import random

import pytest

from puzzlefarm import Settings
from puzzlefarm_jobs.generation.audits import open_disagreements
from puzzlefarm_jobs.reports.workers import read_workers
from puzzlefarm_storage.queries.tallies import read_totals
from tests.by_hand import HandFarm


def audits(farm):
    return [row for row in farm.ranges() if row.kind == "audit"]


@pytest.mark.slow
@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_about_one_range_in_a_hundred_is_audited_by_default(bank):
    random.seed(1)
    farm = HandFarm(bank, audit_share=Settings().audit_share, range_seeds=1, ranges_per_core=50)
    farm.run(seeds=range(1000))
    assert 5 <= len(audits(farm)) <= 15


def test_an_audit_waits_for_another_worker_and_changes_no_count(bank):
    farm = HandFarm(bank, audit_share=1, range_seeds=80)
    report = farm.run(seeds=range(160))
    for _ in range(3):
        farm.step()
    assert [(row.state, row.last - row.first + 1) for row in audits(farm)] == [("waiting", 50)] * 2
    farm.add_worker("second")
    for _ in range(3):
        farm.step()
    assert (audits(farm), open_disagreements(bank)) == ([], [])
    assert read_totals(bank).games[0].audits == {"agreed": 2}
    assert farm.report(1).to_dict() == report


@pytest.mark.slow
def test_audits_that_nobody_can_do_are_bounded(bank):
    farm = HandFarm(bank, audit_share=1, range_seeds=1, ranges_per_core=20)
    farm.run(seeds=range(150))
    farm.step()
    assert len(audits(farm)) == 100


def test_audits_of_a_job_that_has_ended_make_no_worker_mismatched(bank):
    farm = HandFarm(bank, audit_share=1)
    farm.run(count=20)
    farm.sql("UPDATE proofs SET matches = false")
    assert audits(farm)
    assert [worker.state for worker in read_workers(bank)] == ["working"]
