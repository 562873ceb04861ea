"""What reports, the progress display and `status` say of a search."""

import logging

import pytest

from puzzlefarm_cli.output.progress import progress_display
from puzzlefarm_cli.output.summaries import job_summary, status_summary
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.searches import Rarity
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_storage.tables import Job
from tests.by_hand import HandFarm

RARE, NEVER = "plenty@score=7", "plenty@score.ge.500"


def running(accepted=0, **columns):
    """Report on a search for 100 that has done a million seeds, at 1,000 a second on one core."""
    counts = {"accepted": accepted, "unwanted": 10**6 - accepted}
    figures = {"seeds": 10**6, "seeds_due": 2**62, "seed_seconds": 0.001, "outcomes": counts}
    pace = {"state": "running", "recent_seeds": 1000, "recent_seconds": 1}
    search = {"search": {"where": ["depth>=9"]}, "nearest": [0, 2, "depth", 7], "count": 100}
    return JobReport(Job(**figures | pace | search | columns), accepted)


def test_rarity_has_an_interval_or_else_a_bound():
    assert str(Rarity(2, 700_000)) == "1 in 350,000 (95% interval 96,000 to 1,300,000)"
    assert str(Rarity(0, 7_700_000)) == "rarer than 1 in 2,000,000"
    assert str(Rarity(0, 0)) == "not known yet"


def test_with_no_match_no_time_is_promised_but_the_workers_are_kept_busy():
    report = running(count=1)
    assert (report.seconds_left, report.cpu_seconds_left) == (None, None)
    assert report.seeds_left > 10**12
    assert "rarer than 1 in 260,000. The nearest had depth=7." in job_summary(report)
    assert running(max_seeds=1_060_000).time_left_in_words == "at most 60 s"


def test_the_time_left_is_a_range_until_many_matches_support_it():
    assert running(2).seconds_left == pytest.approx(49_000)
    assert running(2).time_left_in_words == "3 h to 2 days"
    assert running(400, count=800).time_left_in_words == "about 17 min"


def test_seeds_that_only_remade_stock_do_not_slow_the_estimate():
    counts = {"accepted": 10, "duplicate": 90}
    assert running(10, outcomes=counts).seeds_left == 9_000_000
    assert running(10, outcomes=counts, replayed_at=90).seeds_left == 900_000


def test_progress_gives_seeds_and_rarity_in_place_of_yield(caplog, monkeypatch):
    monkeypatch.setattr("time.monotonic", iter(range(0, 1000, 10)).__next__)
    with caplog.at_level(logging.INFO), progress_display("pond", "json") as show:
        show(running())
        show(running(2, stock=1))
    assert caplog.messages == [
        "0/100 ponds · 1,000,000 seeds · rarer than 1 in 260,000 · nearest depth=7 · 1,000 seeds/s · "
        "no estimate yet",
        "2/100 ponds, 1 from stock · 1,000,000 seeds · 1 in 500,000 (95% interval 140,000 to 1,800,000) · "
        "1,000 seeds/s · 3 h to 2 days left, 3 h to 2 days of CPU",
    ]


def test_a_search_that_spends_its_budget_says_how_far_it_got(farm):
    report = farm.run(recipe=NEVER, count=3, max_seeds=300)
    assert report["reason"].endswith("is spent. It reached 0 of 3 in 300 seeds. Raise --max-seeds.")
    search = report["search"]
    assert (search["one_in"], search["one_in_interval"][1]) == (None, None)
    assert search["nearest"]["feature"] == "score"
    shown = status_summary(read_status(farm.bank), [], [])
    assert "rarer than 1 in 79" in shown
    assert "0.0%" not in shown


def test_stock_that_is_met_again_is_no_loss(farm):
    farm.run(count=300)
    stock = sum(record["grade"]["score"] == 7 for record in farm.export())
    report = farm.run(recipe=RARE, count=stock + 2)
    search = report["search"]
    assert search["from_stock"] == search["met_again"] == stock > 0
    assert search["one_in"] == report["seeds"] / search["matches"]
    assert f"gave {stock} of its quota" in job_summary(farm.report(report["job"]))


def test_stock_that_came_after_a_search_is_not_blamed_for_its_losses(farm):
    before = farm.run(recipe=RARE, count=1)["job"]
    farm.sql("UPDATE jobs SET active_at = 2, created_at = 1")
    farm.run(count=20)
    after = farm.run(recipe=NEVER, seeds=range(5))["job"]
    assert [farm.report(job).search.common_stock for job in (before, after)] == [0, 21]


@pytest.mark.slow
def test_a_bank_of_its_own_saves_the_matches_that_common_stock_shuts_out(tmp_path):
    def search(name, common_seeds):
        with open_bank(tmp_path / name, create=True) as bank:
            farm = HandFarm(bank, range_seeds=2000)
            if common_seeds:
                farm.run("seiche", "six-fish", seeds=common_seeds)
            return farm.run("seiche", "six-fish@what_ifs.ge.5", seeds=range(5000))["search"]

    crowded, own = search("crowded.db", range(5000, 9000)), search("own.db", None)
    assert crowded["matches"] == own["matches"]
    assert crowded["lost_to_lookalikes"] > 2 * own["lost_to_lookalikes"]
    assert "a bank of their own" in crowded["remedy"]
    assert "a bank of their own" not in (own["remedy"] or "")
