"""What each built-in game gets from the core."""

import json
import subprocess
import sys

import pytest

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.models import parse
from tests.shell import GAMES

pytestmark = pytest.mark.parametrize("game", GAMES)

LIGHT_WORK = """
import json, sys
from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.models import parse

record = json.load(sys.stdin)
game, _ = load_game(record["game"]), maker_for(record["game"], record["recipe"])
puzzle = parse(game.about.puzzle, record["puzzle"], "")
game.draw(puzzle, parse(game.about.solution, record["solution"], "")), list(game.twins(puzzle))
print(sorted({"numba", "numpy"} & set(sys.modules)))
"""


KERNELS_LEFT_OUT = """
import importlib, pkgutil, sys
from puzzlefarm.engine.compiling import compile_whole
from puzzlefarm.kit.kernels import _homes

package = importlib.import_module(f"puzzlefarm.games.{compile_whole(sys.argv[1])}")
for module in pkgutil.iter_modules(package.__path__):
    importlib.import_module(f"{package.__name__}.{module.name}")
print(len(_homes) > 0, [kernel.__name__ for kernel in _homes if not kernel.signatures])
"""


def last_recipe(game):
    return list(built_in_recipes(load_game(game)))[-1]


def test_it_conforms(game, cli):
    assert cli(f"conform {game} --seeds 6 --json").json()["ok"]


def test_compiling_it_reaches_every_kernel(game):
    done = subprocess.run([sys.executable, "-c", KERNELS_LEFT_OUT, game], capture_output=True, text=True)
    assert done.stdout.strip() == "True []", done.stderr


def test_describing_and_drawing_load_neither_numba_nor_numpy(game, cli):
    record = cli(f"generate {game} {last_recipe(game)} --seed 1").out
    done = subprocess.run([sys.executable, "-c", LIGHT_WORK], input=record, capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr


@pytest.mark.parametrize("seed", ["--code K7MP2Q", "--date 2027-01-31"])
def test_a_code_or_a_date_gives_a_puzzle_that_its_share_code_rebuilds(game, cli, seed, tmp_path):
    record = cli(f"generate {game} {last_recipe(game)} {seed} --json").json()
    assert cli("show --json", record["share"]).json() == record
    assert not list(tmp_path.iterdir())


def test_its_own_forms_of_text_and_csv_are_read_back(game, cli):
    command = f"generate {game} {last_recipe(game)} --seeds 0:5"
    grades = [record["grade"] for record in cli(command).lines()]
    for name in ["csv", *(form.name for form in load_game(game).formats)]:
        verdicts = cli("check -", stdin=cli(f"{command} --format {name}").out).lines()
        assert [verdict["grade"] for verdict in verdicts] == grades


def test_the_farm_banks_what_generate_makes_and_knows_its_twins(game, shell, cli):
    # Stars' `three` takes seconds for this many, and the same code makes and compares boards of two stars.
    recipe = "two-easy" if game == "stars" else last_recipe(game)
    made = cli(f"generate {game} {recipe} --seeds 0:40").lines()
    report = shell.run(f"run {game} {recipe} --seeds 0:40 --workers 1 --json").json()
    banked = cli("export").lines()
    assert len(banked) == report["outcomes"]["accepted"] > 10
    assert all(record in made for record in banked)

    loaded = load_game(game)
    twins = loaded.twins(parse(loaded.about.puzzle, banked[0]["puzzle"], ""))
    lines = "".join(json.dumps({"game": game, "puzzle": twin.to_dict()}) + "\n" for twin in twins)
    assert set(cli("import - --json", stdin=lines).json()["outcomes"]) == {"duplicate"}
