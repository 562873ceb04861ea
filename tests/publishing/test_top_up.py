"""Top-ups on a standing farm that the test drives, by a clock that the test moves."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
import sums

from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import set_job_state
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_publishing import dates
from puzzlefarm_publishing.top_up.run import due_work, top_up
from puzzlefarm_storage.tables import JobState
from tests.publishing.studio import Studio, assert_unlike

START = date(2030, 1, 1)


@pytest.fixture
def go_to(monkeypatch):
    """Sets the date that collections see, in days from `START`."""

    def move(day):
        moment = datetime.combine(START + timedelta(day), datetime.min.time(), UTC).timestamp()
        monkeypatch.setattr(dates, "time_of", lambda bank: moment)

    move(0)
    return move


@pytest.fixture(autouse=True)
def _standing(farm):
    farm.add_worker("first")


def findings(studio):
    found = read_health(studio.bank, studio.settings).findings
    return {one.kind: one for one in found if one.part in ("collections", "jobs")}


def finish_top_up(studio, farm):
    done = top_up(studio.bank, studio.settings)
    for report in done.jobs:
        farm.finish(report.job.id)
    return done


def live(farm):
    return len(farm.export(recipe="plenty"))


@pytest.mark.slow
@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_a_year_of_days_with_a_rule_change_and_two_outages(studio, farm, go_to):
    studio.kept("plenty", "plenty+top=900000", ahead=20)
    farm.run(count=50, keep=True)
    played, change_day, outages = {}, 100, [*range(150, 160), *range(250, 280)]
    for day in range(365):
        go_to(day)
        if day == change_day:
            assert farm.reverify(max_total=1_500_000)["broken"] > 50
            assert live(farm) < 50
        if day not in outages:
            done = finish_top_up(studio, farm)
            assert (done.failures, bool(done.replaced)) == ({}, day == change_day)
        if day % 10 == 9 or day == change_day:
            records, today = studio.records("daily"), str(START + timedelta(day))
            played[today] = [one for one in records if one["date"] == today]
            if day in outages:
                assert "Nothing is topping it up" in next(iter(findings(studio).values())).remedy
            else:
                assert (findings(studio), due_work(studio.bank, studio.settings), live(farm)) == ({}, [], 50)

    records = studio.records("daily")
    assert [one["date"] for one in records] == [str(START + timedelta(day // 2)) for day in range(2 * 385)]
    assert_unlike(records)
    since_the_change = records[2 * change_day :]
    assert all(one["solution"]["total"] <= 1_500_000 and "quarantine" not in one for one in since_the_change)
    # Past dates are withdrawn but never replaced, and only the long outage left players without puzzles.
    assert any("quarantine" in one for one in records[: 2 * change_day])
    assert {one["id"] for some in played.values() for one in some} <= {one["id"] for one in records}
    assert [day for day, some in played.items() if not some] == [str(START + timedelta(279))]


def test_top_ups_at_once_add_each_date_and_each_job_once(studio, farm, go_to):
    studio.kept("plenty", ahead=3)
    farm.run(count=20, keep=True)
    farm.reverify(max_total=1_500_000)
    go_to(10)
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda _: top_up(studio.bank, studio.settings), range(4)))
    assert sum(done.added.get("daily", 0) for done in reports) == 10
    assert [done.failures for done in reports] == [{}] * 4
    assert [one["date"] for one in studio.records("daily")] == [str(START + timedelta(n)) for n in range(14)]
    assert farm.sql("SELECT state FROM jobs WHERE keep") == [("queued",)]


@pytest.mark.slow
def test_a_dry_recipe_is_a_finding_weeks_ahead_and_the_other_recipes_go_on(studio, farm, go_to):
    # `few` has 40 puzzles, so the day after the first 40 is the first to lack one.
    studio.kept("few", "plenty", ahead=3)
    go_to(11)
    assert top_up(studio.bank, studio.settings).failures == {}
    go_to(12)
    assert top_up(studio.bank, studio.settings).failures
    assert list(findings(studio)) == ["top-up-failing"]
    assert f"'few' has no new puzzle for {START + timedelta(40)}" in findings(studio)["top-up-failing"].cause

    for day in (36, 40):
        go_to(day)
        top_up(studio.bank, studio.settings)
    assert [one["recipe"] for one in studio.records("daily")[-4:]] == ["plenty"] * 4
    assert {"dailies-incomplete", "dailies-running-out"} < set(findings(studio))

    studio.kept("few+top=50", "plenty", ahead=3, change_recipes=True)
    assert top_up(studio.bank, studio.settings).failures == {}
    assert findings(studio) == {}


def test_the_bank_decides_whatever_the_settings_file_now_says(studio, go_to):
    studio.settings = Settings(recipes={"sums": {"mine": {"top": 900}}})
    studio.kept("mine", ahead=1)
    go_to(5)
    edited = Settings(recipes={"sums": {"mine": {"top": 1}}}, rules={"sums": {"max_total": 9}})
    assert top_up(studio.bank, edited).added == {"daily": 5}


def test_a_calendar_that_is_not_kept_is_left_alone(studio, farm, go_to):
    before = studio.daily("plenty", first=START, days=9)
    farm.reverify(max_total=1_500_000)
    assert due_work(studio.bank, studio.settings) == []
    top_up(studio.bank, studio.settings)
    assert [one["id"] for one in studio.records("daily")] == [one["id"] for one in before]


def test_a_salted_calendar_takes_banked_puzzles_in_a_secret_order(studio, farm, go_to):
    farm.run(count=200)
    seeds = [one["seed"] for one in studio.kept("plenty@score.ge.1", ahead=19)]
    assert max(seeds) < 200
    assert seeds != sorted(seeds)


def test_a_kept_quota_is_refilled_until_it_is_cancelled_but_not_while_it_is_paused(studio, farm):
    farm.run(count=30, keep=True)
    assert due_work(studio.bank, studio.settings) == []
    farm.reverify(max_total=2_000_000)
    (report,) = top_up(studio.bank, studio.settings).jobs
    set_job_state(studio.bank, report.job.id, JobState.PAUSED)
    assert top_up(studio.bank, studio.settings).jobs == []
    set_job_state(studio.bank, report.job.id, JobState.QUEUED)
    assert farm.finish(report.job.id)["keep"]
    assert live(farm) == 30

    set_job_state(studio.bank, report.job.id, JobState.CANCELLED)
    farm.reverify(max_total=1_000_000)
    assert top_up(studio.bank, studio.settings).jobs == []


def test_a_new_kept_quota_replaces_the_old_one_and_survives_a_change_of_rules_in_mid_run(studio, farm):
    farm.run(count=30, keep=True)
    farm.submit(count=60, keep=True)
    farm.reverify(max_total=2_000_000)
    assert len(finish_top_up(studio, farm).jobs) == 1
    assert live(farm) == 60


def test_a_kept_search_counts_again_the_matches_that_other_recipes_hold(studio, farm):
    farm.run(count=60)
    farm.run(recipe="plenty@score.ge.50", count=20, keep=True)
    time.sleep(0.01)
    farm.reverify(max_total=1_000_000)
    finish_top_up(studio, farm)
    assert sum(one["grade"]["score"] >= 50 for one in farm.export()) == 20
    assert due_work(studio.bank, studio.settings) == []


def test_a_quota_that_cannot_be_kept_stays_a_finding(studio, farm):
    farm.settings = studio.settings = Settings(**farm.settings.to_dict() | {"dry_window": 60, "dry_floor": 1})
    job = farm.run(recipe="few", count=50, keep=True)["job"]
    assert "run dry" in finish_top_up(studio, farm).failures[f"Job {job}"]
    farm.sql("UPDATE jobs SET active_at = 0")
    assert "job-exhausted" in findings(studio)


def test_new_recipes_leave_the_dates_before_them_alone_with_their_days_off(studio, go_to):
    before = studio.kept("mon-fri=plenty", ahead=9)
    go_to(10)
    studio.kept("plenty", "plenty+top=99", ahead=3)
    assert due_work(studio.bank, studio.settings) == []
    go_to(11)
    assert top_up(studio.bank, studio.settings).added == {"daily": 2}
    assert studio.records("daily")[:-10] == before


def test_a_game_that_raises_is_a_finding_and_stops_no_other_calendar(studio, go_to, monkeypatch):
    studio.kept("plenty", ahead=1, name="a")
    Studio(studio.bank, "lines").kept("easy", ahead=1, name="z")
    go_to(1)
    monkeypatch.setattr(sums, "FAULTS", {"all": "raise"})
    assert top_up(studio.bank, studio.settings).added == {"z": 1}
    assert "ArithmeticError" in findings(studio)["top-up-failing"].cause


def test_a_recipe_that_has_become_impossible_stops_no_other(studio, go_to, monkeypatch):
    studio.kept("few", "plenty", ahead=1)
    go_to(1)
    monkeypatch.setattr(
        sums.Sums, "impossible", lambda _, recipe, rules: recipe.top == 4 and "it is too small"
    )
    assert top_up(studio.bank, studio.settings).added == {"daily": 1}
    assert "too small" in findings(studio)["top-up-failing"].cause
    assert "--change-recipes" in findings(studio)["top-up-failing"].remedy
