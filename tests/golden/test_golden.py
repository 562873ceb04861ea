"""A puzzle and its features are a function of its game, rule settings, recipe and seed, on any machine."""

import gc
import json
import subprocess
import sys
from hashlib import blake2b
from importlib import import_module

import pytest

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.filters import features_of
from tests.golden.outputs import VARIANTS, changes, golden, output_of, recipe_of
from tests.shell import GAMES, ROOT


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_recipe_makes_what_it_always_has_with_the_same_features(game):
    recorded, today = golden(game), output_of(game)
    assert list(changes(recorded, today)) == []
    assert today == recorded, f"Run: python -m tests.golden.outputs {game}"


@pytest.mark.parametrize("game", GAMES)
def test_every_built_in_recipe_and_every_feature_is_recorded(game):
    recorded, loaded = golden(game), load_game(game)
    assert list(map(recipe_of, recorded["."])) == list(built_in_recipes(loaded))
    assert len(recorded["features"]) == len(recorded["."]) + len(VARIANTS[game])
    for name in features_of(loaded):
        values = {value for line in recorded["features"] for value in line["features"][name]}
        assert len(values) > 1, f"Add a variant in which {name} has another value."


@pytest.mark.parametrize("game", GAMES)
def test_a_filter_is_recorded_that_some_seeds_match_and_some_miss(game):
    filtered = [line for line in golden(game)["features"] if "@" in line["recipe"]]
    assert any(0 < len(line["seeds"]) < line["seeds"][-1] for line in filtered)


def test_a_value_that_differs_or_is_gone_is_a_change_but_a_new_one_is_not():
    def lines(**features):
        return {"features": [{"recipe": "easy", "features": features}]}

    assert list(changes(lines(a=[1]), lines(a=[1], b=[2]))) == []
    assert list(changes(lines(a=[1], b=[2]), lines(a=[2]))) == ["easy: feature a", "easy: feature b"]
    assert list(changes(lines(), {"features": []})) == ["easy: recipe"]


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
    # At the garbage collector's default threshold, compiling takes a fifth longer.
    script = (
        f"import gc, json, {__name__} as g; gc.set_threshold(*{gc.get_threshold()});"
        f"print(json.dumps([g.output_of({game!r}), g.extremes_of({game!r})]))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [golden(game), extremes_of(game)]
