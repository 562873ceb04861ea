"""The editor's commands: dry runs, `replace`, `veto --undo`, `freeze` and `pack --since`."""

import json
from pathlib import Path

import pytest
import sums
from jsonschema import validate

from puzzlefarm_publishing.packs import SCHEMA_FILE
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.studio import assert_climbs, quarantine

PLAN = '[[chapters]]\nname = "a"\nlength = 8\nrecipes = ["plenty"]'


@pytest.fixture(autouse=True)
def _collections(cli):
    Path("plan.toml").write_text(PLAN)
    cli("ladder sums --name main --plan plan.toml")
    cli("daily sums plenty plenty+top=99 --name pair --from 2100-01-01 --days 4")


def records(cli, name):
    return cli("export --state live --collection", name).lines()


def ids(cli, name):
    return [record["id"] for record in records(cli, name)]


def loose(cli, *where):
    """A puzzle that is in no collection."""
    return cli("generate sums plenty --seeds 5000:6000", *(f"--where={one}" for one in where)).lines()[0]


@pytest.mark.parametrize(
    "line", ["repair", "replace main 3", "veto {id}", "freeze pair --through 2100-01-01"]
)
def test_a_dry_run_says_what_the_command_then_does_and_changes_nothing(cli, line):
    line = line.format(id=ids(cli, "main")[1])
    quarantine("place IN (5, 6) OR date = '2100-01-03'")
    before = cli("status --json").json()["collections"], ids(cli, "main"), ids(cli, "pair")
    preview = cli(f"{line} --dry-run --json").json()
    assert "This was a dry run" in cli(f"{line} --dry-run").out
    assert (cli("status --json").json()["collections"], ids(cli, "main"), ids(cli, "pair")) == before
    assert preview["replaced"] or preview["notes"]
    assert cli(f"{line} --json").json() == preview | {"dry_run": False}


@pytest.mark.parametrize(
    ("name", "place", "index"), [("main", "4", 3), ("pair", "2100-01-02:PLENTY+top=99", 3)]
)
def test_replace_changes_one_place_and_never_goes_back_to_an_earlier_puzzle(cli, name, place, index):
    before, seen = records(cli, name), set()
    for _ in range(4):
        seen.add(ids(cli, name)[index])
        cli("replace", name, place)
    after = records(cli, name)
    assert len(seen | {after[index]["id"]}) == 5
    assert after.pop(index)["recipe"] == before.pop(index)["recipe"]
    assert after == before
    assert_climbs(records(cli, "main"))


def test_replace_takes_a_chosen_puzzle_by_either_reference(cli):
    old, chosen = records(cli, "pair")[0], loose(cli)
    cli("replace pair 2100-01-01:plenty --with", chosen["share"])
    assert records(cli, "pair")[0] == chosen | {"date": "2100-01-01", "skip": None}
    cli("replace pair 2100-01-01:1 --with", old["id"])
    assert ids(cli, "pair")[0] == old["id"]
    assert "has that puzzle already" in cli("replace pair 2100-01-01:1 --with", old["id"]).out
    cli("pack pair --out pair.json")


def test_replace_refuses_a_choice_that_does_not_fit(cli):
    levels, hardest = ids(cli, "main"), loose(cli, "score>=99")["share"]
    assert "same as another" in cli("replace main 2 --with", ids(cli, "pair")[0], status=1).err
    assert "pass --force" in cli("replace main 2 --with", hardest, status=1).err
    cli("freeze main --through 4")
    assert "pass --force" in cli("replace main 2 --with", hardest, status=1).err
    assert "is a sudoku puzzle" in cli("replace main 2 --with sudoku:easy:222223:873a4c", status=2).err
    cli("veto", levels[6])
    assert "has vetoed it" in cli("replace main 7 --with", levels[6], status=1).err
    assert ids(cli, "main")[:6] == levels[:6]
    assert "does not climb at level 6" in cli("replace main 6 --force --with", hardest).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("replace main 9", "levels 1 to 8"),
        ("replace main 2100-01-01", "levels 1 to 8"),
        ("replace pair 3", "is not a date"),
        ("replace pair 2100-01-02", "Choose from 2100-01-02:plenty, 2100-01-02:plenty+top=99"),
        ("replace pair 2100-01-02:plenti", "Did you mean 'plenty'"),
        ("freeze pair --through 2100-02-01", "runs from 2100-01-01 to 2100-01-04"),
        ("freeze main", "Say how far"),
        ("freeze mian --through 1", "Did you mean 'main'"),
    ],
)
def test_a_place_that_is_not_there_is_refused(cli, line, message):
    assert message in cli(line, status=2).err


def test_freeze_says_what_it_froze_and_status_shows_it(cli):
    assert (
        "Frozen: 3 puzzles of 'pair', 2100-01-01 to 2100-01-02."
        in cli("freeze pair --through 2100-01-02:1").out
    )
    cli("freeze main --through 5")
    assert "Frozen: 5, through level 5" in cli("status").out
    assert "No longer frozen: 5 puzzles" in cli("freeze main --undo").out


def test_a_veto_warns_of_todays_players_and_says_what_it_did_to_stock(cli):
    cli("daily sums plenty --name now --from today --days 2")
    today, tomorrow = ids(cli, "now")
    assert "people are playing it now" in cli("veto", today).err
    assert cli("veto", tomorrow).err == ""
    stock = loose(cli)
    cli("import -", stdin=json.dumps(stock))
    assert f"Vetoed: {stock['id']}. No level or date has it" in cli("veto", stock["share"]).out


def test_a_banked_puzzle_is_named_by_its_share_code_even_if_its_seed_now_makes_another(cli, monkeypatch):
    level = records(cli, "main")[0]
    monkeypatch.setattr(sums, "FAULTS", {"all": "drift"})
    assert "makes another puzzle" in cli("show", level["share"], status=1).err
    assert "has that puzzle already" in cli("replace main 1 --with", level["share"]).out
    assert f"{level['id']} is not vetoed" in cli("veto --undo", level["share"]).out


def test_undoing_a_veto_restores_a_withdrawn_date_and_frees_a_replaced_puzzle(cli):
    cli("daily sums plenty --name old --from 2020-01-01 --days 1")
    (past,), level = records(cli, "old"), records(cli, "main")[2]
    cli("veto", past["id"], level["id"])
    assert records(cli, "old") == []
    assert "2020-01-01 of 'old' is restored" in cli("veto --undo", past["share"], level["id"]).out
    assert records(cli, "old") == [past]
    assert "is not vetoed" in cli("veto --undo", level["id"]).out
    cli("replace main 3 --with", level["id"])
    assert records(cli, "main")[2] == level


def test_a_pack_lists_the_places_that_differ_from_an_earlier_one(cli):
    levels, days = ids(cli, "main"), ids(cli, "pair")
    for name in ("main", "pair"):
        cli(f"pack {name} --out {name}.json --no-solutions")
    assert cli("pack main --out same.json --since main.json --json").json()["changes"] == []
    Path("pair.json").write_text(Path("pair.json").read_text().replace("\n", "\r\n"), encoding="utf-16")
    cli("replace main 5")
    cli("replace pair 2100-01-02:2")
    cli("daily --name pair --days 1")

    assert "1 of its places differ from version 1" in cli("pack main --out main.json --since main.json").out
    assert json.loads(Path("main.json").read_text())["changes"] == [
        {"level": 5, "old": levels[4], "new": ids(cli, "main")[4]}
    ]
    cli("pack pair --out new.json --since pair.json")
    pack, now = json.loads(Path("new.json").read_text()), ids(cli, "pair")
    assert [(one["date"], one["recipe"], one["old"], one["new"]) for one in pack["changes"]] == [
        ("2100-01-02", "plenty+top=99", days[3], now[3]),
        ("2100-01-05", "plenty", None, now[8]),
        ("2100-01-05", "plenty+top=99", None, now[9]),
    ]
    validate(pack, json.loads(SCHEMA_FILE.read_text()))


def test_an_earlier_pack_that_cannot_be_compared_is_refused(cli):
    cli("pack pair --out pair.json")
    Path("cut.json").write_text(Path("pair.json").read_text()[:-40])
    for file, message in (
        ("pair.json", "is not a ladder of sums"),
        ("cut.json", "not a whole pack"),
        ("no", "Cannot read"),
    ):
        assert message in cli("pack main --out main.json --since", file, status=2).err
    assert not Path("main.json").exists()
    Path("pair.json").write_text(Path("pair.json").read_text().replace("2100-01-02", "02/01/2100"))
    assert "puzzles.2.date" in cli("pack pair --out new.json --since pair.json", status=2).err


def test_a_puzzle_whose_record_is_damaged_can_still_be_vetoed_and_allowed_by_its_id(cli):
    damaged = ids(cli, "main")[1]
    with open_bank(Path("puzzlefarm.db")) as bank:
        HandFarm(bank).sql(f"UPDATE slots SET grade = '{{' WHERE id = '{damaged}'")
    cli(f"veto {damaged}")
    assert damaged not in ids(cli, "main")
    cli(f"veto {damaged} --undo")
