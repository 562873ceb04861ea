import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm_storage.queries.curves import forecast_of
from puzzlefarm_storage.queries.tallies import read_totals
from tests.by_hand import HandFarm


def test_a_dry_recipe_ends_at_the_first_seed_whose_window_is_poor(bank):
    report = HandFarm(bank, dry_window=100, dry_floor=3, range_seeds=37).run(recipe="few", count=1000)
    maker, seen, gains = maker_for("sums", "few"), set(), []
    while len(gains) < 100 or sum(gains[-100:]) >= 3:
        terms = maker.record(len(gains)).puzzle["terms"]
        gains.append(tuple(terms) not in seen)
        seen |= {tuple(terms), tuple(terms[::-1])}
    assert (report["state"], report["seeds"]) == ("exhausted", len(gains))
    assert "2 of the last 100 seeds" in report["reason"]


def test_a_recipe_that_makes_nothing_ends_sooner_and_names_the_rejection(farm):
    report = farm.run(recipe="hopeless", seeds=range(10**12))
    assert (report["state"], report["tries"], report["seeds"]) == ("exhausted", 20_000, 400)
    assert "commonest rejection was odd" in report["reason"]


def test_a_budget_of_seeds_ends_a_job_and_a_larger_one_continues_it(farm):
    first = farm.run(count=50, max_seeds=17)
    assert (first["state"], first["seeds"]) == ("exhausted", 17)
    assert "--max-seeds" in first["reason"]
    assert farm.run(count=50, max_seeds=17) == first
    again = farm.run(count=50)
    assert (again["job"], again["state"], again["seeds"], again["reason"]) == (first["job"], "done", 50, None)


def test_a_quota_that_is_met_on_the_last_seed_of_the_budget_is_done(farm):
    assert farm.run(count=5, max_seeds=5)["state"] == "done"
    assert farm.run(seeds=range(10, 15), max_seeds=5)["state"] == "done"


def test_a_budget_of_cpu_ends_a_job(farm):
    report = farm.run(count=10**9, max_cpu=0.005)
    assert report["state"] == "exhausted"
    assert report["cpu_seconds"] >= 0.005
    assert "--max-cpu" in report["reason"]


@pytest.mark.slow
def test_seeds_that_make_again_what_they_banked_before_are_no_sign_of_running_dry(bank):
    farm = HandFarm(bank, dry_window=100, dry_floor=3, range_seeds=100)
    farm.run(count=600)
    farm.reverify(score_base=7)
    report = farm.run(count=950)
    assert (report["state"], report["seeds"], report["outcomes"]["duplicate"]) == ("done", 950, 600)
    assert forecast_of(read_totals(bank).tallies[0]).share == 1
