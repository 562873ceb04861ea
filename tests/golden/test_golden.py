"""A puzzle is a function of its game, rule settings, recipe and seed, on any machine.

Only for a recipe that is new, write its lines with: python -m tests.golden.test_golden
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.makers import maker_for
from puzzlefarm.signatures import digest_of
from tests.shell import ROOT

FOLDER = Path(__file__).parent
GAMES = sorted(path.parent.name for path in ROOT.glob("puzzlefarm/games/*/recipes.toml"))


def output_of(game):
    """For each recipe, one whole record and a hash of forty seeds' puzzles and outcomes."""
    makers = (maker_for(game, recipe) for recipe in built_in_recipes(load_game(game)))
    return [
        {"digest": digest_of(map(maker.harvest, range(40))), "record": maker.record(2**63 - 1).to_dict()}
        for maker in makers
    ]


def golden(game):
    return [json.loads(line) for line in (FOLDER / f"{game}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("game", GAMES)
def test_every_built_in_recipe_makes_what_it_always_has(game):
    assert output_of(game) == golden(game)


@pytest.mark.parametrize("game", GAMES)
def test_and_so_it_does_on_another_kind_of_machine(game, shell):
    other = {"PYTHONHASHSEED": "7", "LC_ALL": "C", "TZ": "Pacific/Chatham", "NUMBA_CPU_NAME": "generic"}
    env = shell.env | other | {"PUZZLEFARM_CACHE": str(shell.folder)}
    script = f"import json, tests.golden.test_golden as g; print(json.dumps(g.output_of({game!r})))"
    printed = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, check=True
    )
    assert json.loads(printed.stdout) == golden(game)


if __name__ == "__main__":
    for name in GAMES:
        (FOLDER / f"{name}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in output_of(name)))
