import csv
import io
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.packing import VALIDATOR, packed
from tests.publishing.studio import assert_climbs, quarantine

HOSTILE = "=1+1 <b>&'é"
PLAN = f'[[chapters]]\nname = "{HOSTILE}"\nlength = 6\nrecipes = ["plenty"]\nmax_score = 60\n'
MORE = '[[chapters]]\nname = "More"\nlength = 4\nrecipes = ["plenty"]\n'


def built_on(cli, plan, game="sums"):
    Path("plan.toml").write_text(plan)
    cli(f"ladder {game} --name main --plan plan.toml")
    return cli("export --collection main").lines()


@pytest.fixture
def levels(cli):
    return built_on(cli, PLAN)


@pytest.mark.slow
def test_a_pack_has_the_same_bytes_until_its_content_changes(cli, levels):
    first, content = packed(cli), Path("pack.json").read_bytes()
    assert (first["name"], first["version"], first["puzzles"]) == ("main", 1, levels)
    assert first["rules"]["max_total"] == 3_000_000
    bare = packed(cli, "--no-solutions")
    assert bare["version"] == 1
    assert not any("solution" in one for one in bare["puzzles"])
    cli("ladder sums --name main")
    assert packed(cli) == first
    assert Path("pack.json").read_bytes() == content
    cli("veto", levels[2]["id"])
    assert packed(cli)["version"] == packed(cli)["version"] == 2
    cli("drop main")
    cli("ladder sums --name Main")
    assert packed(cli)["version"] == 3
    assert cli("show --json", levels[2]["id"]).json()["puzzle"] == levels[2]["puzzle"]


def test_steps_are_added_to_a_pack_and_change_neither_its_version_nor_its_other_keys(cli):
    built_on(cli, '[[chapters]]\nname = "A"\nlength = 2\nrecipes = ["four-fish"]\n', "seiche")
    plain, content = packed(cli), Path("pack.json").read_bytes()
    stepped = packed(cli, "--steps")
    for record, solved in zip(stepped["puzzles"], cli("solve pack.json").lines(), strict=True):
        assert all(step.pop("position") for step in solved["steps"])
        assert record.pop("steps") == solved["steps"] != []
    assert stepped.pop("messages") == cli("games seiche --messages --json").json()["messages"]
    assert stepped["sha256"] != plain["sha256"]
    assert stepped | {"sha256": plain["sha256"]} == plain
    packed(cli)
    assert Path("pack.json").read_bytes() == content


def test_an_adopted_pack_with_steps_keeps_its_version(cli, levels):
    shipped, other = packed(cli, "--steps"), "--db sqlite:///other.db"
    cli(f"import pack.json --collection main {other}")
    assert packed(cli, f"--steps {other}") == shipped


def test_steps_without_solutions_are_refused_before_anything_is_written(cli, levels):
    assert "give the solutions away" in cli("pack main --out pack.json --steps --no-solutions", status=2).err
    assert sorted(path.name for path in Path().iterdir()) == ["plan.toml", "puzzlefarm.db"]


def test_a_game_with_only_hints_is_packed_with_the_steps_that_it_has(cli, levels, monkeypatch):
    assert "do not finish the puzzle of level 1, level 2" in cli("pack main --out pack.json --steps").err
    assert [[step["rule"] for step in one["steps"]] for one in packed(cli, "--steps")["puzzles"]] == [
        ["add"]
    ] * 6

    def no_hint(puzzle, position):
        raise AnswerIsNo("There is no hint.")

    monkeypatch.setattr(load_game("sums"), "hint", no_hint)
    assert [one["steps"] for one in packed(cli, "--steps")["puzzles"]] == [[]] * 6


def test_a_withdrawn_date_has_no_steps_and_may_lack_a_solution(cli):
    broken = {"game": "sudoku", "puzzle": {"grid": ["11..", *["...."] * 3]}, "date": "2024-01-01"}
    sound = cli("generate sudoku easy --seed 1").json() | {"date": "2024-01-02"}
    cli("import - --collection main", stdin=f"{json.dumps(broken)}\n{json.dumps(sound)}")
    first, second = packed(cli, "--steps")["puzzles"]
    assert (first["withdrawn"], first["solution"], first["steps"]) == (True, {}, [])
    assert second["steps"]


def test_the_schema_refuses_an_invalid_pack(cli, levels):
    pack = packed(cli)
    without_level = {key: value for key, value in levels[0].items() if key != "level"}
    for puzzle in (without_level, levels[0] | {"withdrawn": True}, levels[0] | {"grade": {}}):
        assert not VALIDATOR.is_valid(pack | {"puzzles": [puzzle]})


def test_a_quarantined_level_stops_the_pack_and_no_export_hides_it(cli, levels):
    Path("pack.json").write_text("the last one")
    quarantine("place = 3")
    assert "level 3. Run `puzzlefarm repair main`" in cli("pack main --out pack.json", status=1).err
    assert sorted(path.name for path in Path().iterdir()) == ["pack.json", "plan.toml", "puzzlefarm.db"]
    assert Path("pack.json").read_text() == "the last one"
    exported = cli("export --collection main", status=1)
    assert (exported.lines(), "left out: level 3" in exported.err) == (levels[:2] + levels[3:], True)
    assert "level 3" in cli("export --collection main --state live").err
    assert [one["level"] for one in cli("export --collection main --state quarantined").lines()] == [3]
    assert cli("status --json").json()["collections"][0]["quarantined"] == [
        {"collection": "main", "level": 3}
    ]


def test_a_past_date_is_withdrawn_and_any_other_stops_the_pack(cli):
    first = datetime.now(UTC).date() - timedelta(2)
    cli(f"daily sums plenty --name days --from {first} --days 5")
    quarantine(f"date = '{first}'")
    assert [one.get("withdrawn") for one in packed(cli, name="days")["puzzles"]] == [True, *[None] * 4]
    quarantine(f"date = '{first + timedelta(4)}'")
    assert str(first + timedelta(4)) in cli("pack days --out pack.json", status=1).err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("out", "cause"),
    [("puzzlefarm.db", "is a database"), (".", "a folder"), ("no/pack.json", "Cannot write")],
)
def test_a_pack_overwrites_no_bank(cli, levels, out, cause):
    assert cause in cli(f"pack main --out {out}", status=2).err
    assert cli("export --collection main").lines() == levels


def test_a_chapter_stays_text_in_a_spreadsheet(cli, levels):
    rows = list(csv.DictReader(io.StringIO(cli("export --collection main --format csv").out)))
    assert [(row["level"], row["chapter"]) for row in rows] == [
        (str(level), f"'{HOSTILE}") for level in range(1, 7)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("form", ["jsonl", "csv", "pack", "pack without solutions"])
def test_shipped_levels_are_adopted_whole_and_can_be_added_to(cli, levels, form):
    if form.startswith("pack"):
        packed(cli, "--no-solutions" * (form != "pack"))
    else:
        Path("pack.json").write_text(cli(f"export --collection main --format {form}").out)
    other = "--db sqlite:///other.db"
    for outcome in ("accepted", "duplicate"):
        assert cli(f"import pack.json --collection app --json {other}").json() == {
            "read": 6,
            "outcomes": {outcome: 6},
        }
    Path("plan.toml").write_text(PLAN + MORE)
    cli(f"ladder sums --name app --plan plan.toml {other}")
    grown = cli(f"export --collection app {other}").lines()
    assert (grown[:6], len(grown)) == (levels, 10)
    assert_climbs(grown)


@pytest.mark.slow
def test_an_adopted_puzzle_that_is_unsound_keeps_its_place_until_it_is_repaired(cli):
    lines = cli("generate sudoku easy --seeds 0:3 --format line").out.split()
    shipped = [lines[0], "11" + "." * 34, lines[0][::-1], lines[1]]
    report = cli("import - --collection app --json", stdin="\n".join(shipped)).json()
    assert report["outcomes"] == {"accepted": 2, "duplicate": 1, "no-solution": 1}
    assert [one["level"] for one in cli("export --collection app --state quarantined").lines()] == [2, 3]
    assert "no-solution" in cli("export --collection app --state quarantined --format text").out
    assert cli("reverify --all --dry-run --json").json()["broken"] == 2
    cli("repair app")
    repaired = cli("export --collection app").lines()
    assert_climbs(repaired)
    assert cli("import - --collection app --json", stdin="\n".join(shipped)).json()["outcomes"] == {
        "duplicate": 4
    }
    assert (len(repaired), cli("export --collection app").lines()) == (4, repaired)


def replaced_by(cli, line):
    """Run a command, and return the problems of each level or date that it replaced."""
    replaced = cli(f"{line} --json").json()["replaced"]
    return {one.get("date") or one["level"]: one["problems"] for one in replaced}


def test_a_past_date_is_repaired_only_with_past(cli):
    cli("daily sums plenty --name days --from 2024-01-01 --days 2")
    quarantine("date = '2024-01-02'")
    assert "stay withdrawn: 1. --past" in cli("repair").out
    assert replaced_by(cli, "repair --past") == {"2024-01-02": ["too-large"]}
    assert [one.get("withdrawn") for one in packed(cli, name="days")["puzzles"]] == [None, None]


@pytest.mark.slow
def test_where_nothing_fits_the_error_suggests_widen(cli):
    # Only two of the recipe's puzzles score 1, and the ladder takes both.
    chapter = '[[chapters]]\nname = "{}"\nlength = 1\nrecipes = ["few"]\nmin_score = 1\n'
    first, _ = built_on(cli, "".join(f"{chapter.format(name)}max_score = 1\n" for name in "ab"))
    built_on(cli, "".join(map(chapter.format, "ab")))
    refusal = cli("veto", first["id"], status=1).err
    assert "`puzzlefarm repair main` with" in refusal
    assert "--widen" in refusal
    assert replaced_by(cli, "repair main --widen") == {1: ["vetoed"], 2: ["in-the-way"]}
    assert_climbs(cli("export --collection main").lines())


def test_a_repair_draws_on_several_recipes_each_in_the_game_that_has_it(cli):
    cli("daily sums plenty+top=1 --name first --from 2100-01-01 --days 1")
    cli("daily seiche teach-1 --name second --from 2100-01-01 --days 1")
    quarantine("collection = 'second'")
    refusal = cli("veto", cli("export --collection first").lines()[0]["id"], status=1).err
    assert ("1 puzzle of 'first' could not" in refusal, "--widen" in refusal) == (True, False)
    assert "Did you mean 'plenty'" in cli("repair --recipe plentty", status=2).err
    assert cli("export --collection second", status=1).lines() == []
    cli("repair --recipe two-fish --recipe few+top=1 --recipe few")
    recipes = [cli(f"export --collection {name}").lines()[0]["recipe"] for name in ("first", "second")]
    assert recipes == ["few", "teach-1"]


@pytest.mark.slow
def test_a_recipe_that_the_rules_make_impossible_gives_way_to_another(cli):
    built_on(cli, '[[chapters]]\nname = "A"\nlength = 1\nrecipes = ["teach-2"]\n', "seiche")
    with open_bank("sqlite:///puzzlefarm.db") as bank:
        farm = HandFarm(bank)
        farm.add_worker("first")
        farm.reverify("seiche", fish_gap=7)
    assert "from level 1 on. Recipe 'teach-2' is impossible" in cli("repair", status=1).err
    assert "--widen" not in cli("repair --widen", status=1).err
    assert "no longer has its lesson at level 1" in cli("repair --recipe one-fish").err
    assert [one["recipe"] for one in packed(cli)["puzzles"]] == ["one-fish"]
    assert "is impossible" in cli("ladder seiche --name main --rebuild", status=2).err


def test_one_collections_failed_repair_does_not_hide_anothers_success(cli, levels):
    cli("daily sums few --name days --from 2100-01-01 --days 1")
    quarantine("place = 3")
    with open_bank("sqlite:///puzzlefarm.db") as bank:
        HandFarm(bank).sql("UPDATE slots SET fingerprint = '', score = -1 WHERE collection = 'days'")
    report = cli("repair --json", status=1).json()
    assert [one["level"] for one in report["replaced"]] == [3]
    assert "2100-01-01 of 'days' is now regraded" in report["failures"][0]


def test_dates_are_said_to_have_moved_on_only_if_some_did(cli):
    assert "moved on" not in cli("daily sums plenty --name a --from 2027-01-01 --days 3").out
    crowded = cli("daily seiche one-fish --name b --from 2027-01-01 --days 12").out
    assert crowded.splitlines()[-1] == "3 moved on to a later seed."


def test_shipped_dates_are_adopted_as_a_calendar(cli):
    cli("daily sums plenty few --name days --from 2100-01-01 --days 3")
    days = cli("export --collection days")
    cli("import - --collection app --db sqlite:///other.db", stdin=days.out)
    assert cli("export --collection app --db sqlite:///other.db").out == days.out


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda lines: [lines[0], "{oops", lines[2]], "Line 2: Not valid JSON"),
        (lambda lines: [lines[0], lines[2].replace('"level":3', '"level":9')], "level 7 is missing"),
        (lambda lines: [lines[2].replace('"level":3', '"level":1')], "another puzzle for level 1"),
        (lambda lines: [lines[0].replace('"level":1', '"level":"one"')], "`level` is a whole number"),
    ],
)
def test_nothing_is_adopted_if_a_level_would_get_the_wrong_number(cli, levels, edit, cause):
    lines = cli("export --collection main").out.splitlines()
    assert cause in cli("import - --collection main", stdin="\n".join(edit(lines)), status=2).err
    assert cli("export --collection main").lines() == levels


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ladder sums --name=", "from 1 to 80 characters"),
        ("ladder sums --name a --plan none.toml", "Cannot read none.toml"),
        ("daily sums plenty --name a --from 2027-02-30 --days 3", "not a date"),
        ("daily sums plenty --name a --from 1969-12-31 --days 3", "Dates start at 1970"),
        ("daily sums plenty --name a --from 2027-01-01 --days 0", "1 to 3,660 days"),
        ("daily sums plenty --name a --from 9999-12-30 --days 9", "run past"),
        ("daily sums plentty --name a --from 2027-01-01 --days 3", "Did you mean 'plenty'"),
        ("pack main --out pack.json", "no bank"),
        ("repair", "no bank"),
    ],
)
def test_bad_input_is_named_and_leaves_no_bank(cli, line, cause):
    assert cause in cli(line, status=2).err
    assert not list(Path().iterdir())


@pytest.mark.slow
def test_an_adopted_pack_keeps_its_version_and_what_it_has_withdrawn(cli):
    cli(f"daily sums plenty --name days --from {datetime.now(UTC).date() - timedelta(2)} --days 4")
    cli("veto", packed(cli, name="days")["puzzles"][0]["id"])
    shipped, other = packed(cli, name="days"), "--db sqlite:///other.db"
    assert (shipped["version"], shipped["puzzles"][0]["withdrawn"]) == (2, True)
    cli(f"import pack.json --collection days {other}")
    assert packed(cli, other, name="days") == shipped
    cli(f"veto {other}", shipped["puzzles"][3]["id"])
    assert packed(cli, other, name="days")["version"] == 3


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("""UPDATE slots SET solution = '{"total": 1}' WHERE place = 4""", "reverify sums --all"),
        ("DELETE FROM slots WHERE place = 4", "Level 4 of 'main' is missing"),
    ],
)
def test_a_damaged_row_is_not_packed(cli, levels, damage, cause):
    with open_bank("sqlite:///puzzlefarm.db") as bank:
        HandFarm(bank).sql(damage)
    assert cause in cli("pack main --out pack.json", status=1).err


def test_a_name_is_found_however_its_accents_are_written(cli):
    cli("daily sums few --from 2100-01-01 --days 1 --name", "e\u0301te\u0301 ")
    assert cli("export --collection", "E\u0301TÉ ").lines() == cli("export --collection été").lines() != []
