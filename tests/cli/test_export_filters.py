"""Choosing what `export` writes, and importing a filtered recipe's records again."""

import json
from pathlib import Path

import pytest

from puzzlefarm_storage.queries import puzzles

DEEP = "six-fish@what_ifs.ge.3"
OWN_RECIPES = """
[recipes.seiche.deep]
extends = "six-fish"
where = ["what_ifs>=3"]
[recipes.seiche.wide]
extends = "six-fish"
width = 8
where = ["what_ifs>=3"]
"""


@pytest.fixture
def run(cli, db, monkeypatch):
    monkeypatch.setenv("PUZZLEFARM_DB", db)
    return cli


def lines(records):
    return "\n".join(map(json.dumps, records))


def deep(records, least=3):
    return [one for one in records if one["grade"]["what_ifs"] >= least]


@pytest.mark.slow
def test_a_filter_finds_its_matches_whichever_job_banked_them(run, farm, monkeypatch):
    farm.run("seiche", "six-fish@what_ifs.ge.2", seeds=range(20))
    farm.run("seiche", "six-fish", seeds=range(20, 40))
    farm.run("seiche", "six-fish+width=8", seeds=range(20))
    assert farm.run("seiche", DEEP, count=20)["live"] == 20
    farm.run("seiche", "six-fish", seeds=range(500, 501))
    monkeypatch.setattr(puzzles, "PAGE", 3)
    everything = run("export").lines()
    wanted = [one for one in deep(everything) if "width" not in one["recipe"]]
    assert len({one["recipe"] for one in wanted}) == 3
    assert len(wanted) == 20 + len(deep(everything[-1:]))
    assert run(f"export seiche {DEEP}").lines() == wanted
    assert run("export seiche six-fish --where what_ifs>2").lines() == wanted
    assert (
        run(f"export seiche {DEEP} --where what_ifs<4 --limit 5").lines()
        == [one for one in wanted if one["grade"]["what_ifs"] == 3][:5]
    )
    assert run("export seiche --where what_ifs>=3").lines() == deep(everything)
    assert run(f"export seiche {DEEP} --state quarantined").out == ""


def test_unused_stock_is_in_no_collection_even_as_a_twin(run):
    stock = run("generate seiche six-fish --seeds 0:4").lines()
    run("import -", stdin=lines(stock))
    puzzle = stock[0]["puzzle"]
    ripples = [[row, 6 - column, radius] for row, column, radius in puzzle["ripples"]]
    twin = {"game": "seiche", "puzzle": puzzle | {"ripples": ripples}}
    run("import - --collection main", stdin=lines([twin, stock[2]]))
    assert run("export --unused").lines() == [stock[1], stock[3]]
    assert run("export seiche six-fish --unused --limit 1").lines() == [stock[1]]
    assert "is a ladder" in run("export --collection main --to 2027-01-01", status=2).err
    run("drop main")
    assert run("export --unused").lines() == stock


def test_a_calendar_is_cut_by_dates_filter_and_limit(run, farm):
    run("daily seiche six-fish --name days --from 2027-01-01 --days 20")
    line = "export --collection days"
    days = run(line).lines()
    assert run(f"{line} --from 2027-01-03 --to 2027-01-05").lines() == days[2:5]
    assert run(f"{line} --from 2027-01-19").lines() == days[18:]
    assert run(f"{line} --where what_ifs>=2 --limit 2").lines() == deep(days, 2)[:2]
    assert run(f"{line} seiche {DEEP}").lines() == deep(days) != []
    farm.sql("UPDATE slots SET problems = 'vetoed' WHERE date = '2027-01-10'")
    assert run(f"{line} --to 2027-01-09").lines() == run(f"{line} --limit 9").lines() == days[:9]
    assert "2027-01-10" in run(f"{line} --limit 10", status=1).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--where score>1", "needs a GAME"),
        (
            "seiche --where hardest=what-if --state quarantined",
            "only be filtered by the values of their grade",
        ),
        ("seiche --where depth>1", "Its features are"),
        ("seiche six-fish@depth=1", "Its features are"),
        ("seiche six-fish --where score", "is not a filter"),
        ("seiche seven-fishes --where score>1", "Unknown seiche recipe"),
        ("seiche six-fish --where fish=5", "fish is always 6 in this recipe"),
        ("--unused --collection main", "in no collection"),
        ("--from 2027-01-01", "Name one with --collection"),
        ("--collection days --from 2027-01-02 --to 2027-01-01", "is after"),
        ("--collection days --to soon", "is not a date"),
        ("--limit 0", "--limit"),
    ],
)
def test_choices_that_make_no_sense_are_refused(cli, options, cause):
    cli("import -", stdin=cli("generate seiche six-fish --seed 0").out)
    assert cause in cli(f"export {options}", status=2).err


@pytest.mark.parametrize(
    "recipe", [DEEP, "deep", "wide", "deep@what_ifs.le.4", "deep+width=8", "six-fish+width=8@what_ifs.ge.3"]
)
def test_imported_records_keep_their_filtered_recipe_and_pass_reverification(run, farm, recipe):
    Path("puzzlefarm.toml").write_text(OWN_RECIPES)
    records = run(f"generate seiche {recipe} --seeds 0:20").lines()
    run("import -", stdin=lines(records))
    Path("puzzlefarm.toml").unlink()
    assert run(f"export seiche {recipe}").lines() == records
    farm.add_worker("first")
    report = farm.reverify("seiche", everything=True)
    assert (report["checked"], report["affected"]) == (len(records), {})


def test_a_record_that_misses_its_filter_falls_back_to_the_recipe_that_it_meets(run, farm):
    Path("puzzlefarm.toml").write_text(OWN_RECIPES)
    plain = run("generate seiche six-fish --seeds 0:20").lines()
    shallow, matches = [one for one in plain if one not in deep(plain)], deep(plain)
    names = [DEEP, "deep", "six-fish@depth=1", "six-fish@"]
    claims = [one | {"recipe": name} for one, name in zip(shallow, names, strict=False)]
    claims += [matches[0] | {"recipe": "unheard-of"}, matches[1] | {"recipe": "wide"}]
    run("import -", stdin=lines(claims))
    assert run("export").lines() == shallow[:4] + matches[:2]
    wide = run("generate seiche six-fish+width=8 --seeds 0:5 --where what_ifs<3").lines()[0]
    run("import -", stdin=lines([wide | {"recipe": "wide", "share": None}]))
    assert run("export").lines()[-1]["recipe"] == "imported"
    farm.add_worker("first")
    assert farm.reverify("seiche", everything=True)["affected"] == {}


def test_puzzles_from_elsewhere_are_filtered_with_no_recipes_bounds(run):
    puzzle = run("generate seiche five-fish --seed 0").json()["puzzle"]
    run("import -", stdin=lines([{"game": "seiche", "puzzle": puzzle}]))
    assert run("export seiche imported --where fish=5").json()["puzzle"] == puzzle


def test_imported_matches_count_towards_the_quota_of_another_filter(run, farm):
    records = run(f"generate seiche {DEEP} --seeds 0:20").lines()
    run("import -", stdin=lines(records))
    assert run("export seiche six-fish --where what_ifs>=2").lines() == records
    assert farm.run("seiche", "six-fish@what_ifs.ge.2", count=len(records))["seeds"] == 0
