"""A puzzle is a function of its game, rule settings, recipe and seed, on any machine.

Only for a recipe that is new, write its lines with: python -m tests.golden.test_golden GAME
"""

import json
import subprocess
import sys
from hashlib import blake2b
from importlib import import_module
from pathlib import Path

import pytest

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.signatures import digest_of
from tests.shell import GAMES, ROOT

FOLDER = Path(__file__).parent


def output_of(game):
    """For each recipe, one whole record and a hash of forty seeds' puzzles and outcomes."""
    makers = (maker_for(game, recipe) for recipe in built_in_recipes(load_game(game)))
    return [
        {
            "digest": digest_of(maker.make(seed).comparable for seed in range(40)),
            "record": maker.record(2**63 - 1).to_dict(),
        }
        for maker in makers
    ]


def golden(game):
    return [json.loads(line) for line in (FOLDER / f"{game}.jsonl").read_text().splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_built_in_recipe_makes_what_it_always_has(game):
    assert output_of(game) == golden(game)


def extremes_of(game):
    """A hash of the game's answers at the edges of what its kernels accept."""
    answers = import_module(f"tests.puzzlefarm.games.{game}.extremes").answers()
    return blake2b(repr(list(answers)).encode()).hexdigest()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_and_so_it_does_on_another_kind_of_machine_with_no_index_out_of_bounds(game, shell, request):
    # Such kernels need a cache of their own. Lightly optimised, they take the least time to compile and run.
    cache = request.config.cache.mkdir("kernels-with-bounds-checks")
    other = {"PYTHONHASHSEED": "7", "LC_ALL": "C", "TZ": "Pacific/Chatham", "NUMBA_CPU_NAME": "generic"}
    env = shell.env | other | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1", "PUZZLEFARM_CACHE": str(cache)}
    script = (
        f"import json, {__name__} as g; print(json.dumps([g.output_of({game!r}), g.extremes_of({game!r})]))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [golden(game), extremes_of(game)]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        (FOLDER / f"{name}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in output_of(name)))
