from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm.engine.ladder_order import LevelScore, out_of_order
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.report import full_report
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from puzzlefarm_storage.queries.reverifications import read_reverification
from puzzlefarm_workers.dry_run import dry_run
from tests.publishing.studio import assert_climbs, assert_unlike, chapter, scores

LIMIT = 2_000_000


@pytest.fixture
def reverify(farm):
    """Return the report's counts, and the problems of each level or date that it names."""
    farm.add_worker("first")

    def run(everything=False, **rules):
        number = farm.request(everything=everything, **rules)
        farm.settle()
        return named_in(full_report(farm.bank, read_reverification(farm.bank, number)))

    return run


def named_in(report):
    own = [one for one in report.puzzles() if "collection" in one]
    return report.counts, {tuple(use.values()): one["problems"] for one in own for use in one["used_in"]}


def too_large(records):
    return [record for record in records if record["solution"]["total"] > LIMIT]


def test_a_change_names_what_it_breaks_and_a_repair_replaces_only_that(studio, reverify):
    before = studio.ladder(chapter("a", 15), chapter("b", 15))
    expected = {("main", level["level"]): ["too-large"] for level in too_large(before)}
    rehearsed = named_in(
        dry_run(studio.bank, studio.game, Settings(rules={"sums": {"max_total": LIMIT}}), False)
    )
    assert studio.records() == before
    counts, named = reverify(max_total=LIMIT)
    assert (counts, named) == rehearsed
    assert named == expected != {}
    assert (counts["checked"], counts["broken"], counts["ok"]) == (30, len(named), 30 - len(named))

    assert [one.old.place for one in studio.repair().replaced] == [level for _, level in expected]
    after = studio.records()
    assert [old == new for old, new in zip(before, after, strict=True)] == [
        one not in too_large(before) for one in before
    ]
    assert_climbs(after)
    assert reverify(everything=True, max_total=LIMIT)[1] == {}
    assert studio.repair().replaced == []


def test_a_level_with_no_solution_that_can_no_longer_be_read_is_unreadable(studio, farm, reverify):
    studio.ladder(chapter("a", 5))
    farm.sql("UPDATE slots SET puzzle = '{}', solution = 'null', problems = 'no-solution' WHERE place = 3")
    assert reverify(everything=True)[1] == {("main", 3): ["unreadable"]}


def test_a_change_that_is_taken_back_restores_the_levels(studio, reverify):
    before = studio.ladder(chapter("a", 20))
    broken = reverify(max_total=LIMIT)[0]["broken"]
    assert reverify(max_total=3_000_000)[0]["restored"] == broken > 0
    assert studio.records() == before


def test_new_grades_put_levels_out_of_order_and_a_repair_mends_the_climb(studio, reverify):
    before = studio.ladder(chapter("a", 10), chapter("b", 10))
    counts, named = reverify(score_base=1000)
    misplaced = {level for (_, level), problems in named.items() if problems == ["out-of-order"]}
    assert counts["broken"] == 0 < len(misplaced) < 20
    studio.repair("main")
    after = studio.records()
    changed = {new["level"] for old, new in zip(before, after, strict=True) if old["id"] != new["id"]}
    assert changed == misplaced
    assert_climbs(after)


@given(st.lists(st.none() | st.integers(0, 5), max_size=8))
def test_the_fewest_possible_levels_are_reported_out_of_order(some):
    sound = [index for index, score in enumerate(some) if score is not None]

    def climbs(indexes):
        return all(some[a] <= some[b] for a, b in pairwise(indexes))

    misplaced = out_of_order([LevelScore(None, score) for score in some])
    assert climbs([index for index in sound if index not in misplaced])
    assert not misplaced or not any(map(climbs, combinations(sound, len(sound) - len(misplaced) + 1)))


def test_a_flat_chapters_movable_end_and_a_level_out_of_bounds_are_out_of_order():
    assert out_of_order(
        [LevelScore("a", 3), LevelScore("a", 3), LevelScore("b", 4), LevelScore("b", 9, (0, 8))]
    ) == {1, 3}
    assert out_of_order([LevelScore("a", 3), LevelScore("a", 3), LevelScore("b", 3), LevelScore("b", 4)]) == {
        0
    }


def test_past_dates_are_replaced_only_on_request(studio, reverify):
    before, today = studio.daily("plenty", first=-30, days=60), studio.today.isoformat()
    past = [day["date"] for day in too_large(before) if day["date"] < today]
    reverify(max_total=LIMIT)
    done = studio.repair()
    assert [slot.date for slot in done.left] == past != []
    assert [day["date"] for day in studio.records("daily") if "quarantine" in day] == past
    assert len(done.replaced) == len(too_large(before)) - len(past) > 0
    assert [one.new.date for one in studio.repair(past=True).replaced] == past
    assert not too_large(studio.records("daily"))


def test_a_banked_puzzle_tells_where_it_is_used(studio, farm, reverify):
    farm.run(count=300)
    (level, *_) = too_large(studio.ladder(chapter("a", 20)))
    number = farm.request(max_total=LIMIT)
    farm.settle()
    report = full_report(farm.bank, read_reverification(farm.bank, number))
    listed = list(report.puzzles())
    assert [one["used_in"] for one in listed if one["id"] == level["id"]] == [
        [{"collection": "main", "level": level["level"]}]
    ] * 2
    assert len(listed) == report.counts["broken"]


def test_the_nightly_run_holds_back_what_looks_like_a_bad_deploy(studio, farm, reverify):
    before = studio.ladder(chapter("a", 10))
    farm.sql("""UPDATE games SET rules = '{"max_total": 5}'""")
    request_unattended(farm.bank, [studio.game], farm.settings, studio.today)
    farm.settle()
    assert read_reverification(farm.bank, 1).state == "held"
    assert studio.records() == before
    (failure,) = studio.repair().failures
    assert "level 1 of 'main' is now broken. Run `puzzlefarm reverify sums`" in failure


def test_a_vetoed_puzzle_is_replaced_and_never_comes_back(studio, reverify):
    before = studio.ladder(chapter("a", 12, "few"))
    days = studio.daily("few", first=-1, days=3)
    vetoed = [before[5]["id"], days[0]["id"], days[1]["id"]]
    done = veto_puzzles(studio.bank, studio.settings, vetoed)
    assert ({one.old.id for one in done.replaced}, [slot.id for slot in done.left]) == (
        {vetoed[0], vetoed[2]},
        [vetoed[1]],
    )
    assert studio.records("daily")[1]["skip"] > days[1]["skip"]
    assert_climbs(studio.records())
    assert [old == new for old, new in zip(before, studio.records(), strict=True)].count(False) == 1

    reverify(everything=True)
    assert studio.records("daily")[0]["quarantine"]["problems"] == ["vetoed"]
    rebuilt = studio.ladder(chapter("a", 35, "few"), rebuild=True)
    assert_unlike([*rebuilt, before[5], days[1], *studio.records("daily")])


@pytest.mark.slow
def test_a_repair_that_cannot_be_made_changes_nothing_but_the_veto_is_kept(studio):
    before = studio.ladder(chapter("a", 40, "few"))
    (failure,) = veto_puzzles(studio.bank, studio.settings, [before[0]["id"]]).failures
    assert "'a' lacks 1 level from level 1 on" in failure
    assert scores(studio.records()) == scores(before)
    assert "quarantine" in studio.records()[0]
    assert studio.repair(widen=True).failures
    assert [one.new.recipe for one in studio.repair(recipes=["plenty"]).replaced] == ["plenty"]
    assert_climbs(studio.records())


@pytest.mark.slow
def test_sound_neighbours_are_replaced_only_with_widen(studio):
    # Of the recipe's puzzles, two score 1 and four score 2.
    before = studio.ladder(
        chapter("a", 1, "few", min_score=1, max_score=1), chapter("b", 1, "few", max_score=1)
    )
    studio.ladder(chapter("a", 1, "few", min_score=1), chapter("b", 1, "few"))
    assert veto_puzzles(studio.bank, studio.settings, [before[0]["id"]]).failures
    assert [one.problems for one in studio.repair(widen=True).replaced] == [["vetoed"], ["in-the-way"]]
    assert_climbs(studio.records())


def test_dates_are_repaired_as_far_as_their_recipe_lasts(studio):
    days = studio.daily("few", days=38)
    done = veto_puzzles(studio.bank, studio.settings, [day["id"] for day in days[:5]])
    assert [one.new.date for one in done.replaced] == [day["date"] for day in days[:2]]
    assert "3 puzzles of 'daily' could not be replaced" in done.failures[0]
    assert [one.new.recipe for one in studio.repair(recipes=["plenty"]).replaced] == ["plenty"] * 3
