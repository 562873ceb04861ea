"""Work at the edges of what the kernels accept, for a process that checks every index."""

from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.spans import known_in
from puzzlefarm.games.bridges.what_ifs import WhatIfs
from tests.puzzlefarm.games.bridges.puzzles import RECIPES, check, hints_to_the_end, made, position, puzzle

FULLEST = ["4" + "6" * 23 + "4", *["6" + "8" * 23 + "6"] * 23, "4" + "6" * 23 + "4"]
HALF_FULL = ["2" + "3" * 23 + "2", *["3" + "4" * 23 + "3"] * 23, "2" + "3" * 23 + "2"]
MOST_CROSSINGS = ["2" + "3" * 23 + "2", *["2" + "." * 23 + "2"] * 23, "2" + "3" * 23 + "2"]
LONGEST = "1" + "2" * 23 + "1"


def answers():
    for name in RECIPES:
        for seed in range(10):
            yield (one := made(name, seed))
            yield check(one.puzzle)
            yield game.solve_features(one.puzzle, one.solution)
        yield list(hints_to_the_end(one.puzzle))
        for height, width in ((3, 3), (3, 25), (25, 3), (25, 25)):
            yield made(name, height=height, width=width, max_cover=50, max_edits=10, max_tries=3)
    yield made(height=25, width=25, min_cover=50, max_cover=100, loops=100, doubles=0, max_tries=5)
    for rows in (["1"], ["11"], ["8"] * 25, [LONGEST], list(LONGEST), ["1" * 25] * 25, HALF_FULL):
        yield check(puzzle(rows), most=50)
    for rows in (FULLEST, MOST_CROSSINGS, [LONGEST], list(LONGEST)):
        yield check(puzzle(rows))
        yield WhatIfs(puzzle(rows)).failing(known_in(puzzle(rows), position()))
    for one in map(puzzle, (FULLEST, [LONGEST], list(LONGEST))):
        yield game.solve_features(one, check(one).solution)
    yield game.hint(puzzle(FULLEST), position([[[24, 23], [24, 24], 1]]))
