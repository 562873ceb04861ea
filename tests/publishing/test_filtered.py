"""Collections of filtered recipes. Under these rules a score of `sums` is below 5 once in 200 seeds."""

import json
import re
import shlex
from datetime import date
from pathlib import Path

import pytest

from puzzlefarm import generate
from puzzlefarm.conditions import filtered_name
from puzzlefarm.engine.maker import rebuild
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.seeds import seed_of_date
from puzzlefarm_publishing.calendars.weekdays import week_of
from puzzlefarm_publishing.editions import edition_of
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from tests.by_hand import HandFarm
from tests.cli.test_publishing import packed
from tests.publishing.studio import Studio, assert_climbs, assert_unlike, chapter, scores

RARE, COMMON = "plenty@score.lt.5", "plenty@score.lt.300"
RULES = {"sums": {"score_base": 1000}}


def settings_with(*where):
    return {"rules": RULES, "recipes": {"sums": {"low": {"extends": "plenty", "where": list(where)}}}}


@pytest.fixture
def studio(bank):
    return Studio(bank, **settings_with("score<300"))


@pytest.fixture
def farm(bank):
    farm = HandFarm(bank, range_seeds=2000, **settings_with("score<300"))
    farm.add_worker("first")
    return farm


def run_printed(farm, message):
    """Run each job that a message asks for, and return how many there were."""
    commands = [shlex.split(one) for one in re.findall(r"`(puzzlefarm run [^`]*)`", str(message))]
    for _, _, game, recipe, *options in commands:
        pairs = list(zip(options[::2], options[1::2], strict=True))
        where = [value for option, value in pairs if option == "--where"]
        assert (
            farm.run(game, filtered_name(recipe, where), count=int(dict(pairs)["--count"]))["state"] == "done"
        )
    return len(commands)


def ids(records):
    return [record["id"] for record in records]


def test_a_filtered_name_is_not_taken_for_weekdays():
    assert week_of(["a@b=c", "sun=a@b=d"])[-2:] == [["a@b=c"], ["a@b=c", "a@b=d"]]


def test_dates_take_the_parents_matching_stock_and_then_their_own_seeds(studio, farm):
    farm.run(count=20)
    stock = [one for one in farm.export() if one["grade"]["score"] < 300]
    first = studio.daily("low", days=2)
    days = studio.daily("low", days=len(stock) + 5)
    assert days[:2] == first
    assert ids(days[:-5]) == ids(stock)
    assert {day["skip"] for day in days[:-5]} == {None}
    for day in days[-5:]:
        seed = seed_of_date(date.fromisoformat(day["date"]), day["skip"])
        assert generate("sums", "plenty", seed).id == day["id"]
    assert {day["recipe"] for day in days} == {"low"}
    assert max(scores(days)) < 300
    assert [rebuild(day["share"]).id for day in days] == ids(days)


@pytest.mark.slow
def test_a_short_calendar_stores_nothing_and_names_the_job_that_fills_it(studio, farm):
    # These levels are the first matches that the job will bank.
    levels = studio.ladder(chapter("a", 4, RARE))
    with pytest.raises(AnswerIsNo, match="puzzlefarm run sums plenty --where 'score<5' --count") as refusal:
        studio.daily(COMMON, RARE, days=30)
    assert farm.sql("SELECT name FROM collections") == [("main",)]
    assert run_printed(farm, refusal.value) == 1
    days = studio.daily(COMMON, RARE, days=30)
    assert max(scores(days[1::2])) < 5
    assert_unlike(levels + days)


@pytest.mark.slow
def test_a_short_ladder_names_the_jobs_of_all_its_chapters(studio, farm):
    plan = chapter("a", 15, RARE), chapter("b", 5, "low"), chapter("c", 15, "plenty@score.ge.995")
    with pytest.raises(AnswerIsNo, match="Nothing was stored") as refusal:
        studio.ladder(*plan)
    assert run_printed(farm, refusal.value) == 2
    levels = studio.ladder(*plan)
    assert_climbs(levels)
    assert max(scores(levels[:15])) < 5
    assert min(scores(levels[20:])) >= 995


def test_the_job_spells_out_a_recipe_whose_name_is_a_hash(studio):
    with pytest.raises(AnswerIsNo, match=r"""plenty --set 'note=a b' --where 'score<1' --count \d+`"""):
        studio.daily("plenty+note=a b@score.lt.1", days=30)


@pytest.mark.slow
def test_a_veto_draws_on_the_bank_or_names_the_job(studio, farm):
    farm.run(recipe="plenty@score=1", count=9)
    days = studio.daily("plenty@score=1", days=8)
    assert not veto_puzzles(studio.bank, studio.settings, ids(days[:1])).failures
    assert studio.records("daily")[0]["id"] == farm.export()[-1]["id"]
    (failure,) = veto_puzzles(studio.bank, studio.settings, ids(days[1:])).failures
    assert run_printed(farm, failure) == 1
    assert not studio.repair().failures
    assert not set(ids(studio.records("daily"))) & set(ids(days))


@pytest.mark.slow
@pytest.mark.parametrize("recipe", ["low", COMMON, "low@score.gt.9", "plenty+top=9000@score.lt.300"])
def test_reverification_passes_slots_until_they_miss_their_filter(studio, farm, recipe):
    farm.run(count=30)
    records = studio.ladder(chapter("a", 6, recipe)) + studio.daily(recipe, days=12)
    report = farm.reverify(everything=True, score_base=1000)
    assert (report["broken"], report["warnings"]) == (0, [])
    farm.reverify(score_base=2000)
    missing = {one["id"] for one in records if one["solution"]["total"] % 2000 >= 300}
    assert missing
    assert dict(farm.sql("SELECT id, problems FROM slots WHERE problems IS NOT NULL")) == dict.fromkeys(
        missing, "off-recipe"
    )
    studio = Studio(studio.bank)
    assert not studio.repair(widen=True).failures
    for name in ("main", "daily"):
        assert max(one.grade["score"] for one in edition_of(studio.bank, studio.settings, name).records) < 300


def test_a_recipe_may_change_only_while_the_slots_still_meet_it(studio, bank):
    days = studio.daily("low")
    stricter = Studio(bank, **settings_with("score<20"))
    with pytest.raises(AnswerIsNo, match="'low' has changed"):
        stricter.daily("low", days=9)
    assert not veto_puzzles(bank, Studio(bank, **settings_with("score>900")).settings, ids(days[:1])).failures
    assert max(scores(studio.records("daily"))) < 300
    assert len(Studio(bank, **settings_with("score<600")).daily("low", days=9)) == 9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "is_defined", "adopted"),
    [("low", True, "low"), ("low", False, "plenty"), ("big@score.lt.30", False, "big@score.lt.30")],
)
def test_an_adopted_pack_keeps_the_filters_that_it_can_know(cli, recipe, is_defined, adopted):
    settings = Path("puzzlefarm.toml")
    settings.write_text(
        '[recipes.sums.low]\nextends = "plenty"\nwhere = ["score<30"]\n[recipes.sums.big]\ntop = 5000\n'
    )
    cli(f"daily sums {recipe} --name main --from 2100-01-01 --days 4")
    before = packed(cli)["puzzles"]
    cli("drop main")
    if not is_defined:
        settings.unlink()
    cli("import pack.json --collection again")
    assert packed(cli, name="again")["puzzles"] == [one | {"recipe": adopted} for one in before]


def test_daily_applies_where_to_every_recipe(cli):
    cli("daily sums plenty sun=few --where score<50 --name main --from 2100-01-04 --days 7")
    puzzles = packed(cli)["puzzles"]
    assert {one["recipe"] for one in puzzles} == {"plenty@score.lt.50", "few@score.lt.50"}
    assert json.loads(cli("book main --out main.pdf --json").out)["puzzles"] == 8
