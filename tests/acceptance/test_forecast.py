import pytest

from puzzlefarm_storage.queries.curves import forecast_of
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_storage.schema import open_bank
from tests.servers import wait_until


def test_the_first_10_000_six_fish_ponds_foretell_the_bank_at_100_000_to_within_a_fifth(shell):
    early = shell.run("run seiche six-fish --seeds 0:10000 --json").json()
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        forecast = forecast_of(read_totals(bank).tallies[0])
    late = shell.run("run seiche six-fish --seeds 0:100000 --json").json()
    assert early["seeds"] + late["seeds"] == 100_000
    assert early["live"] + forecast.banked_after(90_000) == pytest.approx(late["live"], rel=0.2)


def test_a_quota_that_is_out_of_reach_is_flagged_early_and_one_within_reach_is_not(shell):
    started = shell.start("run seiche six-fish --count 100000 --workers 1", PUZZLEFARM_RANGE_SEEDS="500")
    wait_until(lambda: "The quota of 100,000 looks out of reach" in started.err)
    (job,) = shell.run("status --json").json()["jobs"]
    started.kill()
    assert (job["state"], job["live"] < 9000, "out of reach" in job["warning"]) == ("running", True, True)
    assert "out of reach" not in shell.run("run seiche six-fish --count 6000 --db sqlite:///other.db").err
