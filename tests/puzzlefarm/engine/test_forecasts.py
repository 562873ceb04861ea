import random
from math import inf

import pytest

from puzzlefarm.engine.forecasts import Forecast, forecast_from
from puzzlefarm_storage.queries.curves import CurveKeeper, forecast_of
from puzzlefarm_storage.queries.fates import BANKED, DUPLICATE
from puzzlefarm_storage.tables import Tally


def drawn_from(pool, made, seed=0):
    """The tally of a recipe that makes each of `pool` puzzles equally often."""
    chance, seen, keeper = random.Random(seed), set(), CurveKeeper(Tally(game="g", recipe="r"))
    for _ in range(made):
        before = len(seen)
        seen.add(chance.randrange(pool))
        keeper.count(BANKED if len(seen) > before else DUPLICATE)
    outcomes = {"accepted": len(seen), "duplicate": made - len(seen)}
    return Tally(game="g", recipe="r", curve=keeper.points, outcomes=outcomes)


def test_there_is_no_forecast_from_a_handful():
    assert forecast_of(drawn_from(1000, 99)) is None


def test_a_short_stretch_with_next_to_nothing_new_is_no_evidence_but_a_long_one_is():
    assert forecast_from([[0, 0], [500, 0]]) is None
    assert forecast_from([[0, 0], [200, 1], [500, 2]]) is None
    assert forecast_from([[0, 0], [5000, 0]]).holds_between(0.001) == (0, 0)


@pytest.mark.parametrize("made", [2000, 4000, 8000])
def test_the_range_covers_a_recipe_whose_puzzles_are_equally_likely(made):
    tally = drawn_from(3000, made)
    least, most = forecast_of(tally).holds_between(0.001)
    left = 3000 - tally.outcomes["accepted"]
    assert left / 3 < least < left < most


def test_a_recipe_that_never_repeats_shows_no_end():
    forecast = forecast_of(drawn_from(10**15, 5000))
    assert (forecast.holds(0.001), forecast.made_for(700), forecast.banked_after(700)) == (inf, 700, 700)


@pytest.mark.parametrize("seed", range(20))
def test_a_steady_share_of_repeats_is_not_taken_for_running_dry(seed):
    chance, keeper = random.Random(seed), CurveKeeper(Tally(game="g", recipe="r"))
    for _ in range(5000):
        keeper.count(BANKED if chance.random() < 0.7 else DUPLICATE)
    forecast = forecast_from(keeper.points)
    assert (forecast.holds(0.001), forecast.share) == (inf, pytest.approx(0.7, abs=0.03))


@pytest.mark.parametrize("made", [300, 1000, 30_000])
def test_a_recipe_that_has_run_dry_holds_next_to_nothing(made):
    assert forecast_of(drawn_from(40, made)).holds(0.001) < 10


def test_cost_and_gain_are_each_others_inverse():
    forecast = Forecast(share=0.2, scale=2500)
    assert forecast.made_for(forecast.banked_after(90_000)) == pytest.approx(90_000)
    assert forecast.made_for(10**9) == inf
