import os
import subprocess
import sys

from tests.puzzlefarm.games.seiche import extremes

LIGHT_WORK = """
import sys
from puzzlefarm.games.seiche import game

pond = game.about.puzzle(water=("....",) * 4, fish=1, ripples=((1, 1, 1),))
game.impossible(game.about.recipe(), game.about.rules()), game.draw(pond, None), list(game.twins(pond))
print(sorted({"numba", "numpy"} & set(sys.modules)))
"""


def python(request, *arguments, **variables):
    run = subprocess.run(
        [sys.executable, *arguments],
        cwd=request.config.rootpath,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def test_describing_and_drawing_load_neither_numba_nor_numpy(request):
    assert python(request, "-c", LIGHT_WORK) == "[]"


def test_a_generic_processor_gives_the_same_answers_with_no_index_out_of_bounds(request, tmp_path):
    variables = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1", "PYTHONHASHSEED": "7"}
    answer = python(request, "-m", extremes.__name__, PUZZLEFARM_CACHE=str(tmp_path), **variables)
    assert answer == extremes.digest()
