"""Calls at the limits of what the kernels accept, to be run with bounds checking on."""

from puzzlefarm.kit.cells import all_cells
from tests.puzzlefarm.games.trail.puzzles import RECIPES, board, check, hint, made

LONGEST = [(row, 15 - column if row % 2 else column) for row, column in all_cells(16, 16)]
EVERY_WALL = [wall for a, b in all_cells(16, 15) for wall in (((a, b), (a, b + 1)), ((b, a), (b + 1, a)))]
LOOSE = {"max_numbered": 100, "max_run": 256, "max_steps": 20, "max_tries": 2}


def answers():
    for name in RECIPES:
        for one in made(name, 10):
            yield one, check(one.puzzle), hint(one.puzzle, one.solution.path[:5])
    for height, width in ((2, 2), (2, 16), (16, 2), (16, 16)):
        for spacing, walls in ((2, 0), (256, 0), (5, (height - 1) * (width - 1))):
            size = {"height": height, "width": width, "min_walls": walls, "max_walls": 480 * bool(walls)}
            yield made("hard", 1, spacing=spacing, **size, **LOOSE)
    yield made("hard", 1, max_numbered=5, max_steps=1, max_tries=101)
    yield check(board(16, 16, LONGEST))
    yield check(board(16, 16, all_cells(16, 16)))
    yield check(board(16, 16, [(0, 0), (15, 0)]), most=1000)
    yield check(board(16, 16, [(0, 0), (15, 15)]))
    yield check(board(16, 16, [(0, 0), (15, 0)], EVERY_WALL))
    yield hint(board(16, 16, LONGEST), LONGEST[:-1])
