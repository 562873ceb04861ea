from datetime import date

import pytest

from puzzlefarm import generate
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.seeds import seed_of_date
from puzzlefarm_publishing.calendars.weekdays import week_of
from puzzlefarm_publishing.dates import days_left
from puzzlefarm_storage.queries.collections import read_collection
from tests.publishing.studio import assert_unlike, chapter


def puzzle_of(record, skip):
    return generate("sums", record["recipe"], seed_of_date(date.fromisoformat(record["date"]), skip)).puzzle


def test_a_date_takes_its_first_seed_that_is_like_no_level_and_no_other_day(studio):
    levels = studio.ladder(chapter("a", 10, "few"))
    days = studio.daily("few", days=20)
    assert any(day["skip"] for day in days)
    for place, day in enumerate(days):
        assert puzzle_of(day, day["skip"]) == day["puzzle"]
        taken = [one["puzzle"]["terms"] for one in levels + days[:place]]
        for skip in range(day["skip"]):
            terms = puzzle_of(day, skip)["terms"]
            assert terms in taken or terms[::-1] in taken
    assert_unlike(levels + days + studio.ladder(chapter("a", 6, "few"), name="later"))


def test_extending_never_changes_a_date(studio, caplog):
    first = studio.daily("few", days=10)
    longer = studio.daily("few", "plenty", first=date(2100, 1, 1), days=20)
    assert [day for day in longer if "2100-01-04" <= day["date"] <= "2100-01-13"] == first
    assert [day["date"] for day in longer] == sorted(day["date"] for day in longer)
    assert len(longer) == 30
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
