"""When a recipe's curve starts afresh, and what is forecast from it."""

import pytest

from puzzlefarm.engine.forecasts import forecast_from
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.signatures import Sample
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import Quota, submit_job
from puzzlefarm_monitoring.page.recipe_cards import RecipeCard
from puzzlefarm_storage.queries.curves import curve_of, forecast_of
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm

DRY_SHARE = Settings().dry_share


@pytest.fixture
def farm(bank):
    """A farm whose recipe has a forecast."""
    farm = HandFarm(bank, range_seeds=100)
    farm.run(count=200)
    assert forecast_of(tally_in(farm)) is not None
    return farm


def tally_in(farm):
    (tally,) = read_totals(farm.bank).tallies
    return tally


def submit_another_signature(farm):
    return submit_job(
        farm.bank, maker_for("sums", "plenty"), Sample("other", 0.001, 0.001), Quota(500), farm.settings
    )


def test_a_change_of_rules_ends_the_forecast_before_any_puzzle_is_checked(farm):
    farm.request(max_total=1_500_000)
    assert forecast_of(tally_in(farm)) is None
    assert "since the recipe or the live puzzles changed" in RecipeCard(tally_in(farm), DRY_SHARE).outlook


def test_quarantine_starts_the_curve_afresh_under_a_waiting_job(farm):
    job = farm.submit(seeds=range(200, 230))
    assert farm.report(job).forecast is not None
    farm.finish(job)
    paused = farm.submit(seeds=range(300, 340))
    farm.sql("UPDATE jobs SET state = 'paused' WHERE id = :id", id=paused)
    farm.sql("""UPDATE puzzles SET solution = '{"total": -1}' WHERE seed = 3""")
    assert farm.reverify(everything=True)["broken"] == 1
    assert farm.report(paused).forecast is None
    farm.run(seeds=range(300, 340))
    assert curve_of(tally_in(farm))[-1] == [40, 40]


def test_a_reverification_that_changes_nothing_keeps_the_curve(farm):
    assert farm.reverify(everything=True)["ok"] == 200
    farm.run(count=250)
    assert curve_of(tally_in(farm))[-1] == [250, 250]


def test_another_signature_ends_the_forecast_when_it_is_submitted(farm):
    job = submit_another_signature(farm)
    assert (forecast_of(tally_in(farm)), farm.report(job).forecast) == (None, None)


def test_a_running_job_keeps_its_curve_while_another_signature_waits(farm):
    running = farm.submit(count=1000)
    farm.start()
    waiting = submit_another_signature(farm)
    assert farm.report(running).forecast is not None
    assert farm.report(waiting).forecast is None


def test_a_curve_of_an_older_format_is_kept_only_if_nothing_can_have_changed(farm):
    farm.sql("UPDATE tallies SET curve_basis = NULL")
    farm.run(count=210)
    assert curve_of(tally_in(farm))[-1] == [210, 210]
    farm.sql("UPDATE tallies SET curve_basis = NULL")
    farm.sql("UPDATE games SET epoch = 1")
    assert forecast_of(tally_in(farm)) is None
    farm.sql("UPDATE games SET epoch = 0")
    submit_another_signature(farm)
    assert forecast_of(tally_in(farm)) is None


def test_a_recipe_that_a_job_found_dry_holds_none_more_until_its_puzzles_change(bank):
    farm = HandFarm(bank, dry_window=100, dry_floor=10, range_seeds=100)
    assert "has run dry" in farm.run(recipe="few", count=1000)["reason"]
    assert forecast_of(tally_in(farm)).holds_between(0.1) == (0, 0)
    assert RecipeCard(tally_in(farm), 0.1).outlook == "It has run dry, and holds no more."
    farm.reverify(max_total=5)
    assert forecast_of(tally_in(farm)) is None


@pytest.mark.slow
def test_a_restarted_curve_is_the_same_for_any_workers_and_ranges(tmp_path):
    curves = []
    for workers, range_seeds in ((1, 500), (3, 37)):
        with open_bank(tmp_path / f"{workers}.db", create=True) as bank:
            farm = HandFarm(bank, range_seeds=range_seeds)
            for number in range(workers):
                farm.add_worker(f"worker-{number}")
            farm.run(recipe="few", seeds=range(100))
            farm.reverify(max_total=6)
            farm.run(recipe="few", seeds=range(900))
            curves.append(curve_of(tally_in(farm)))
    assert curves[0] == curves[1]
    assert 100 < curves[0][-1][0] < 900


@pytest.mark.slow
@pytest.mark.parametrize("recipe", ["two-fish", "three-fish+width=5+height=5"])
def test_the_range_covers_what_a_small_seiche_recipe_turns_out_to_hold(tmp_path, recipe):
    with open_bank(tmp_path / "bank.db", create=True) as bank:
        farm = HandFarm(bank, range_seeds=4000, dry_window=3000, dry_floor=3)
        report = farm.run("seiche", recipe, count=10**6)
        curve = curve_of(tally_in(farm))
    assert "has run dry" in report["reason"]
    verdicts = []
    for end in range(1, len(curve)):
        forecast = forecast_from(curve[:end])
        if forecast and forecast.scale < float("inf"):
            least, most = forecast.holds_between(DRY_SHARE)
            verdicts.append(round(least) <= report["live"] - curve[end - 1][1] <= round(most))
    assert len(verdicts) > 20
    assert sum(verdicts) > 0.8 * len(verdicts)
