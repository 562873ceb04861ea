from datetime import date
from itertools import combinations

import pytest

from puzzlefarm import generate
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.seeds import seed_of_date
from puzzlefarm_publishing.calendars.gaps import days_left
from puzzlefarm_publishing.calendars.weekdays import week_of
from puzzlefarm_storage.queries.collections import read_collection
from puzzlefarm_storage.schema import open_bank
from tests.publishing.studio import Studio, assert_unlike, chapter


def puzzle_of(record, skip):
    return generate("sums", record["recipe"], seed_of_date(date.fromisoformat(record["date"]), skip)).puzzle


def test_a_date_takes_its_first_seed_that_is_like_no_level_and_no_other_day(studio):
    levels = studio.ladder(chapter("a", 10, "few"))
    days = studio.daily("few", days=20)
    assert any(day["skip"] for day in days)
    for place, day in enumerate(days):
        assert puzzle_of(day, day["skip"]) == day["puzzle"]
        taken = [one["puzzle"]["terms"] for one in levels + days[:place]]
        recent = [one["solution"]["total"] for one in days[:place][-14:]]
        for skip in range(day["skip"]):
            terms = puzzle_of(day, skip)["terms"]
            assert terms in taken or terms[::-1] in taken or sum(terms) in recent
    assert_unlike(levels + days + studio.ladder(chapter("a", 6, "few"), name="later"))


def nearest_repeat(days):
    """The fewest days between two puzzles with one answer."""
    return min(
        abs((date.fromisoformat(one["date"]) - date.fromisoformat(other["date"])).days)
        for one, other in combinations(days, 2)
        if one["solution"] == other["solution"]
    )


def test_a_new_date_avoids_the_answers_of_the_14_days_on_each_side(studio):
    studio.daily("plenty+top=30", first=date(2100, 3, 1), days=30)
    before = studio.daily("plenty+top=30", first=date(2100, 1, 1), days=50)
    days = studio.daily("plenty+top=30", first=date(2100, 1, 1), days=120)
    assert nearest_repeat(days) == 15
    assert all(day in days for day in before)


def test_two_recipes_and_their_replacements_avoid_each_others_answers(studio, farm):
    studio.daily("plenty+top=50", "plenty+top=51", days=60)
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE date LIKE '%5'")
    assert len(studio.repair().replaced) == 12
    assert nearest_repeat(studio.records("daily")) >= 15


def test_banked_puzzles_are_dealt_out_so_that_answers_do_not_repeat(studio, farm):
    farm.run(recipe="plenty+top=16", count=300)
    days = studio.daily("plenty+top=16@score.ge.1", days=40)
    assert all(day["skip"] is None for day in days)
    assert nearest_repeat(days) >= 15


def test_a_recipe_with_too_few_answers_repeats_the_one_that_is_furthest_away(studio):
    # Its totals are 0 to 9, and each of 2 to 7 has at least four puzzles.
    assert nearest_repeat(studio.daily("few", days=24)) >= 6


@pytest.mark.slow
def test_two_years_of_easy_stars_never_repeat_their_stars_within_a_fortnight(tmp_path):
    with open_bank(tmp_path / "bank.db", create=True) as bank:
        assert nearest_repeat(Studio(bank, "stars").daily("easy", days=730)) == 15


def test_extending_never_changes_a_date(studio, caplog):
    first = studio.daily("few", days=10)
    longer = studio.daily("plenty", first=date(2100, 1, 1), days=20)
    assert [day for day in longer if "2100-01-04" <= day["date"] <= "2100-01-13"] == first
    assert [day["date"] for day in longer] == sorted(day["date"] for day in longer)
    assert len(longer) == 20
    assert "other recipes on 10 of these dates" in caplog.text


def test_days_may_have_several_recipes_and_weekdays_their_own(studio):
    days = studio.daily("Mon-Fri=few", "plenty", "sun=plenty+top=9")
    recipes = [[one["recipe"] for one in days if one["date"] == f"2100-01-{day:02}"] for day in range(4, 11)]
    assert recipes == [*[["few", "plenty"]] * 5, ["plenty"], ["plenty", "plenty+top=9"]]


def test_spans_of_days_may_pass_the_end_of_the_week():
    assert week_of(["sat-mon,wednesday=a"]) == [["a"], [], ["a"], [], [], ["a"], ["a"]]
    with pytest.raises(BadInput, match="Did you mean 'mon'"):
        week_of(["mno=a"])


@pytest.mark.parametrize(("recipe", "cause"), [("few", "duplicate"), ("hopeless", "odd")])
def test_a_recipe_that_runs_out_names_the_date_and_stores_nothing(studio, recipe, cause):
    with pytest.raises(AnswerIsNo, match=f"no new puzzle for 2100-.* most were {cause}"):
        studio.daily(recipe, days=41)
    with pytest.raises(BadInput, match="Unknown collection"):
        studio.records("daily")


def test_the_days_left_end_at_a_gap_or_a_quarantine_but_not_at_a_day_off(studio, farm):
    studio.daily("mon-fri=plenty", days=12)
    studio.daily("mon-fri=plenty", first=date(2100, 1, 25), days=3)

    def left(day):
        return days_left(read_collection(studio.bank, "daily"), date(2100, 1, day))

    assert [left(day) for day in (1, 4, 15, 19, 25, 27, 28)] == [17, 14, 3, 0, 3, 1, 0]
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE date = '2100-01-12'")
    assert left(4) == 8
