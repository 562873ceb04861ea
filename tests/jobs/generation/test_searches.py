"""Jobs of filtered recipes. One `sums` puzzle in a hundred has each score."""

import json

import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm_jobs.generation.audits import open_disagreements
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.shell import counts_of

RARE, NEVER = "plenty@score=99", "plenty@score.gt.99"


def matching_seeds(stop):
    maker = maker_for("sums", "plenty")
    return [seed for seed in range(stop) if maker.record(seed).grade["score"] == 99]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "quota"),
    [(RARE, {"count": 8}), (RARE, {"count": 99, "max_seeds": 777}), (NEVER, {"count": 1, "max_seeds": 333})],
)
def test_the_bank_and_the_counts_are_the_same_for_any_workers_and_ranges(new_db, recipe, quota):
    results = []
    for names, range_seeds in (("a", 2000), ("abc", 1)):
        with open_bank(new_db(with_tables=True)) as bank:
            farm = HandFarm(bank, range_seeds=range_seeds)
            for name in names:
                farm.add_worker(name)
            report = farm.run(recipe=recipe, **quota)
            results.append((counts_of(report), farm.export(), farm.report(1).job.nearest))
    assert results[0] == results[1]
    seeds = [record["seed"] for record in results[0][1]]
    assert report["seeds"] == quota.get("max_seeds") or seeds[-1] + 1 == report["seeds"]
    assert seeds == (matching_seeds(report["seeds"]) if recipe == RARE else [])
    assert report["outcomes"]["unwanted"] == report["seeds"] - len(seeds)


def test_misses_take_no_room_of_their_own_in_staging(bank, monkeypatch):
    staged, unpack = [], Staged.unpack
    monkeypatch.setattr(Staged, "unpack", lambda packed: staged.append(unpack(packed)) or staged[-1])
    report = HandFarm(bank, range_seeds=500).run(recipe=RARE, seeds=range(2000))
    assert sum(sum(one.seeds) for one in staged) == 2000
    assert sum(len(one.fates) for one in staged) <= 2 * report["outcomes"]["accepted"] + len(staged)


def test_a_search_outlasts_the_limits_of_a_plain_job_and_notes_its_nearest_miss(bank):
    farm = HandFarm(bank, barren_tries=50, dry_window=50, dry_floor=5)
    report = farm.run(recipe=NEVER, count=1, max_seeds=2000)
    assert (report["state"], report["seeds"]) == ("exhausted", 2000)
    assert "budget" in report["reason"]
    assert farm.report(1).job.nearest[2:] == ["score", 99]


def test_a_search_whose_recipe_makes_nothing_is_exhausted_as_usual(bank):
    report = HandFarm(bank, barren_tries=200).run(recipe="hopeless@score=99", count=1)
    assert report["reason"].startswith("Nothing was made in 200 tries")


def test_a_search_runs_dry_by_its_matches(bank):
    farm = HandFarm(bank, dry_window=600, dry_floor=20, range_seeds=100)
    report = farm.run(recipe="few@score=8", count=99)
    # The terms 2, 3, 3 have two orders that are no twins.
    assert (report["state"], report["live"]) == ("exhausted", 2)
    assert "last 30 matches" in report["reason"]
    assert 30 <= report["outcomes"]["duplicate"] < 50 < report["seeds"]


@pytest.mark.slow
def test_a_quota_counts_matching_stock_and_meeting_it_again_is_not_running_dry(bank):
    farm = HandFarm(bank, dry_window=3, dry_floor=1, range_seeds=500)
    farm.run(seeds=range(1000))
    in_stock = len(matching_seeds(1000))
    assert in_stock > 5
    met = farm.run(recipe=RARE, count=in_stock)
    assert (met["state"], met["seeds"], met["live"]) == ("done", 0, in_stock)
    more = farm.run(recipe=RARE, count=in_stock + 2)
    assert (more["state"], more["live"]) == ("done", in_stock + 2)
    assert (more["outcomes"]["duplicate"], more["outcomes"]["accepted"]) == (in_stock, 2)
    wider = farm.run(recipe="plenty@score.ge.99", count=in_stock + 2)
    assert (wider["state"], wider["seeds"]) == ("done", 0)


@pytest.mark.slow
def test_stock_of_another_recipe_is_not_counted(farm):
    farm.run(recipe="plenty+top=999999", seeds=range(500))
    assert farm.run(recipe=RARE, count=2)["outcomes"]["accepted"] == 2


@pytest.mark.parametrize("fault", [None, "drift"])
def test_an_audit_covers_the_misses(bank, monkeypatch, fault):
    farm = HandFarm(bank, audit_share=1, range_seeds=40)
    farm.run(recipe=NEVER, seeds=range(40))
    queue = farm.add_worker("second").queue
    farm.step()
    while not any(message.task.endswith("audit") and message.queue == queue for message in farm.mail):
        farm.deliver_all()
        farm.scheduler.make_round()
    monkeypatch.setattr("sums.FAULTS", {"all": fault})
    farm.deliver_all()
    assert list(read_totals(bank).games[0].audits) == ["disagreed" if fault else "agreed"]
    assert bool(open_disagreements(bank)) == bool(fault)


def test_reverification_passes_a_searchs_puzzles_and_finds_those_that_no_longer_match(farm):
    farm.run(recipe=RARE, count=6)
    assert farm.reverify(everything=True)["ok"] == 6
    totals = {one["id"]: one["solution"]["total"] for one in farm.export()}
    report = farm.reverify(score_base=200)
    assert report["affected"] == {
        id_: ("broken", "off-recipe") for id_, total in totals.items() if total % 200 != 99
    }
    assert 0 < len(report["affected"]) < 6
    assert "no longer meets its filter" in json.dumps(farm.export(state="quarantined"))


@pytest.mark.slow
def test_a_parent_that_meets_a_searchs_puzzles_still_counts_the_seeds_around_them(farm):
    found = farm.run(recipe=RARE, seeds=range(600))["live"]
    assert farm.run(seeds=range(600))["outcomes"]["duplicate"] == found > 2
    parent = next(tally for tally in read_totals(farm.bank).tallies if tally.recipe == "plenty")
    assert parent.curve[-1] == [600 - found, 600 - found]


def test_a_search_of_a_span_of_seeds_reports_the_stock_that_matches(farm):
    farm.run(seeds=range(500))
    assert farm.run(recipe=RARE, seeds=range(500, 510))["search"]["from_stock"] == len(matching_seeds(500))
