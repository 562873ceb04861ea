"""Games answer to their well-known names."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import puzzlefarm
from puzzlefarm import catalog
from puzzlefarm.errors import BadInput
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.page.gallery_links import parse_selection


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("stars", ["Queens", "star-battle", "starbattle", " Star Battle ", "STAR_BATTLE"]),
        ("trail", ["zip", "Zip"]),
        ("bridges", ["hashi", "Hashiwokakero", "Hashi wo Kakero"]),
        ("ships", ["Battleships", "battleship", "battle-ships"]),
        ("sudoku", ["Su Doku", "number-place"]),
    ],
)
def test_any_spelling_gives_the_games_own_name(name, spellings):
    assert {catalog.game_name(one) for one in spellings} == {name}


def test_a_near_miss_is_offered_the_alias():
    with pytest.raises(BadInput, match="Did you mean 'queens'"):
        catalog.game_name("queen")


@pytest.fixture
def fresh_aliases():
    catalog._aliases.cache_clear()
    yield
    catalog._aliases.cache_clear()


@pytest.mark.usefixtures("fresh_aliases")
def test_a_plug_ins_own_name_wins_even_if_it_is_broken(monkeypatch):
    points = catalog._entry_points()
    monkeypatch.setitem(points, "star_battle", points["sums"])
    assert [catalog.game_name(one) for one in ("Star Battle", "queens")] == ["star_battle", "stars"]


@pytest.mark.usefixtures("fresh_aliases")
def test_an_alias_of_two_games_chooses_neither(monkeypatch):
    sums = catalog.load_game("sums")
    monkeypatch.setattr(sums, "about", replace(sums.about, aliases=["ZIP"]))
    with pytest.raises(BadInput, match="could be the game sums or trail"):
        catalog.game_name("zip")


def test_a_games_own_name_loads_no_other_game_and_an_alias_loads_no_compiler():
    script = (
        "import sys; from puzzlefarm.catalog import load_game; load_game('stars');"
        "print('puzzlefarm.games.trail' in sys.modules); load_game('zip'); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "False"]


def test_python_settings_and_the_page_take_an_alias():
    settings = Settings(recipes={"Star Battle": {"mine": {"extends": "easy"}}})
    record = puzzlefarm.generate("queens", "mine", 1, settings=settings)
    assert (record.game, record.share.partition(":")[0]) == ("stars", "stars")
    assert puzzlefarm.check({"game": "Queens", "puzzle": record.puzzle}).game == "stars"
    assert puzzlefarm.check({"game": "Star Battle"}).game == "stars"
    assert parse_selection({"recipe": "queens:easy"}, ["stars"]).game == "stars"
    assert parse_selection({"recipe": "queens"}, ["stars", "queens"]).game == "queens"


def test_commands_take_an_alias_and_store_the_games_own_name(cli):
    (record,) = cli("generate hashi easy --seed 1").lines()
    renamed = record | {"game": "Hashi", "share": record["share"].replace("bridges", "hashi")}
    Path("file").write_text(json.dumps(renamed))
    cli("import file --game hashiwokakero")
    assert cli("export hashi").lines() == cli("show", renamed["share"]).lines() == [record]
    assert "Hashi" in cli("games hashi --json").json()["bridges"]["aliases"]
