import os
import subprocess
import sys

from tests.puzzlefarm.games.slidesmith import extremes

LIGHT_WORK = """
import sys
from puzzlefarm.games.slidesmith import game
from tests.puzzlefarm.games.slidesmith.runs import RULES, recipe, run

game.impossible(recipe(), RULES), game.draw(run(), None), list(game.twins(run()))
print(sorted({"numba", "numpy"} & set(sys.modules)))
"""


def python(request, *arguments, **variables):
    root, env = request.config.rootpath, os.environ | variables
    done = subprocess.run([sys.executable, *arguments], cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_describing_and_drawing_load_neither_numba_nor_numpy(request):
    assert python(request, "-c", LIGHT_WORK) == "[]"


def test_extreme_runs_and_recipes_put_no_index_out_of_bounds(request):
    # Kernels that check their indexes need a cache of their own. It too is keyed on the source hash.
    cache = request.config.cache.mkdir("kernels-with-bounds-checks")
    answer = python(request, "-m", extremes.__name__, PUZZLEFARM_CACHE=str(cache), NUMBA_BOUNDSCHECK="1")
    assert answer == extremes.digest()
