"""What reports say of work that has ended, or has not begun."""

import pytest

from puzzlefarm_cli.output.summaries import status_summary
from puzzlefarm_jobs.generation.lifecycle import set_job_state
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_storage.queries.tallies import read_totals


def test_an_ended_job_keeps_the_stock_that_it_ended_with(farm):
    done = farm.run(count=5)["job"]
    spent = farm.run(count=100, max_seeds=12)["job"]
    cancelled = farm.submit(count=90)
    assert farm.report(cancelled).to_dict()["live_at_end"] is None
    set_job_state(farm.bank, cancelled, "cancelled")
    farm.run(count=40)
    reports = [farm.report(job) for job in (done, spent, cancelled)]
    assert [report.progress for report in reports] == [(5, 5), (17, 100), (17, 90)]
    assert [(one["live"], one["live_at_end"]) for one in (report.to_dict() for report in reports)] == [
        (40, 5),
        (40, 17),
        (40, 17),
    ]
    assert "17/100 live at end" in status_summary(read_status(farm.bank), [], [])

    farm.sql("UPDATE jobs SET live_at_end = NULL")
    assert "12/100 banked" in status_summary(read_status(farm.bank), [], [])


def test_a_job_that_goes_on_again_has_no_stock_at_its_end(farm):
    job = farm.run(count=100, max_seeds=12)["job"]
    assert farm.submit(count=100) == job
    assert farm.report(job).job.live_at_end is None


def test_the_cost_of_a_count_is_not_forecast_before_its_first_seed(farm):
    assert farm.report(farm.submit(count=100)).cpu_seconds_left is None
    assert farm.report(farm.submit(seeds=range(100))).cpu_seconds_left > 0


@pytest.mark.slow
@pytest.mark.parametrize("between", [None, "held", "failed"])
def test_a_reverification_with_nothing_to_check_succeeds_and_leaves_the_last_result(farm, between):
    farm.run(count=30)
    first = farm.reverify(max_total=1_500_000)
    if between:
        number = farm.request(everything=True)
        farm.sql(
            "UPDATE reverifications SET state = :state, ended_at = 1 WHERE id = :id", state=between, id=number
        )
        assert [one.row.state for one in read_status(farm.bank).reverifications] == [between]
    farm.sql("UPDATE games SET reverified_at = 1")
    assert farm.reverify()["checked"] == 0

    (shown,) = (one.to_dict() for one in read_status(farm.bank).reverifications)
    assert (shown["state"], shown["checked"], shown["broken"]) == ("done", 30, first["broken"])
    assert "found nothing more to check" in shown["reason"]
    assert read_totals(farm.bank).games[0].reverified_at > 1
    assert farm.sql("SELECT reason FROM reverifications WHERE reason IS NOT NULL") == []
