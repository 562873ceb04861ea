from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from puzzlefarm import BadInput, Settings, load_settings
from puzzlefarm.catalog import working_games
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_jobs.worker_orders import block_worker
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_scheduler.nightly import latest_night, request_due
from tests.monitoring.scrapes import Scrape

BERLIN = Settings(reverify_at="02:30", time_zone="Europe/Berlin")


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def nights(farm):
    return [date for (date,) in farm.sql("SELECT date FROM nights ORDER BY date")]


def run_due(farm, text, settings=BERLIN):
    """Run what a new scheduler finds due at this time. Return the total number of re-verifications."""
    request_due(farm.bank, list(working_games()), settings, at(text))
    farm.settle()
    return len(farm.sql("SELECT id FROM reverifications"))


@pytest.mark.parametrize(
    ("first_day", "starts"),
    [
        # 02:30 does not exist on 28 March, and comes twice on 31 October.
        ("2027-03-27", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
        ("2027-10-30", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]),
    ],
)
def test_each_date_comes_once_across_a_daylight_saving_change(first_day, starts):
    times = [at(first_day) + 600 * step for step in range(60 * 6)]
    changes = [now for now in times if latest_night(now, BERLIN) != latest_night(now - 600, BERLIN)]
    assert [f"{datetime.fromtimestamp(now, UTC):%m-%d %H:%M}" for now in changes] == starts


def test_a_date_runs_once_across_restarts_and_late_if_the_farm_was_down(farm):
    farm.run(count=5)
    assert run_due(farm, "2027-01-10 01:30") == 1
    assert run_due(farm, "2027-01-10 23:00") == run_due(farm, "2027-01-11 01:29") == 1
    assert run_due(farm, "2027-01-11 01:30") == 2
    assert run_due(farm, "2027-01-10 12:00") == run_due(farm, "2027-01-11 02:00") == 2, (
        "the clock was set back"
    )
    assert run_due(farm, "2027-01-15 14:00") == 3
    assert nights(farm) == ["2027-01-10", "2027-01-11", "2027-01-15"]


def test_concurrent_schedulers_start_only_one_reverification(farm):
    farm.run(count=5)
    games = list(working_games())
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: request_due(farm.bank, games, BERLIN, at("2027-01-10 12:00")), range(4)))
    assert len(farm.sql("SELECT id FROM reverifications")) == len(nights(farm)) == 1


def test_code_that_the_bank_has_never_seen_is_checked_immediately_and_only_once(farm):
    farm.run(count=5)
    never = Settings(reverify_at="never")
    assert run_due(farm, "2027-01-10 12:00", never) == 0
    farm.sql("""UPDATE games SET sources = '["older"]'""")
    assert run_due(farm, "2027-01-10 12:00", never) == run_due(farm, "2027-01-10 12:01", never) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("broken", "held"), [(10, False), (11, True)])
def test_an_unattended_run_holds_back_past_a_fifth_of_the_game(farm, broken, held):
    farm.run(count=50)
    farm.sql("UPDATE puzzles SET fingerprint = 'older'")
    farm.sql("""UPDATE puzzles SET solution = '{"total": -1}' WHERE number <= :broken""", broken=broken)
    run_due(farm, "2027-01-10 12:00")
    scrape = Scrape(exposition(farm.bank).decode())
    assert (len(farm.export()), scrape.value("reverify_held_back")) == (50 if held else 40, held)
    assert (scrape.value("reverify_last_success_timestamp_seconds") == 0) == held
    assert bool(scrape.matching("finding", kind="reverification-held", game="sums")) == held
    farm.reverify()
    assert len(farm.export()) == 50 - broken
    assert Scrape(exposition(farm.bank).decode()).value("reverify_held_back") == 0


def test_the_nightly_run_never_changes_the_banks_rules(farm):
    farm.run(count=5)
    run_due(farm, "2027-01-10 12:00", Settings(rules={"sums": {"max_total": 1}}, reverify_all=True))
    assert len(farm.export()) == 5
    assert farm.sql("SELECT checked FROM reverifications") == [(5,)]


@pytest.mark.parametrize(
    ("option", "cause"),
    [({"time_zone": "Europe/Berlni"}, "'Europe/Berlin'"), ({"reverify_at": "25:00"}, "time of day")],
)
def test_a_bad_time_or_zone_is_named(option, cause):
    with pytest.raises(BadInput, match=cause):
        load_settings(**option)


@pytest.mark.slow
def test_the_check_after_a_block_is_held_back_too_until_an_operator_lets_it_go(farm):
    farm.run(count=50)
    farm.sql("""UPDATE puzzles SET solution = '{"total": -1}'""")
    farm.add_worker("second")
    block_worker(farm.bank, "first")
    run_due(farm, "2027-01-10 12:00")
    assert (len(farm.export()), Scrape(exposition(farm.bank).decode()).value("reverify_held_back")) == (50, 1)
    farm.reverify()
    assert (len(farm.export()), Scrape(exposition(farm.bank).decode()).value("reverify_held_back")) == (0, 0)


def test_stored_rules_that_a_release_refuses_stop_only_their_game_until_reverify_sets_others(farm):
    farm.run("seiche", "six-fish", count=5)
    farm.run(count=5)
    farm.sql("""UPDATE games SET rules = '{"max_rings": 500, "gone": 1}' WHERE name = 'seiche'""")
    run_due(farm, "2027-01-10 12:00")
    seiche, sums = read_status(farm.bank).reverifications
    assert (seiche.row.state, sums.row.state) == ("failed", "done")
    assert "The bank's rules for seiche" in seiche.reason
    assert farm.reverify("seiche", max_rings=9)["ok"] == 5
