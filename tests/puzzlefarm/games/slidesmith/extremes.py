"""Inputs at the limits of what the kernels accept. The golden tests run them with bounds checks on."""

from puzzlefarm.games.slidesmith import game
from tests.puzzlefarm.games.slidesmith.puzzles import RECIPES, check, made, position, run

WHOLE_BOARD = ["ABCDE", "FABCD", "EFABC", "DEFAB", "CDEF."]


def answers():
    for name in RECIPES:
        for seed in range(30):
            yield (one := made(name, seed))
            yield check(one.puzzle)
    yield made(seed=0, tiles=[9] * 5, min_costs=[5] * 5, max_costs=[8] * 5, max_par=40, max_tries=1)
    for seed in range(3):
        yield made(seed=seed, max_bars=40, max_bar_length=40, max_tries=50)
        yield made(seed=seed, fair=False, min_bars=0, max_bars=0)
    for pattern in (["A"], ["AA", "AA"], WHOLE_BOARD):
        hostile = run(patterns=[pattern] * 5)
        yield check(hostile)
        yield game.marks(hostile, position([[[0, 3]]]))
