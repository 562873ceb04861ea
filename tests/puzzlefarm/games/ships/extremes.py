"""Work at the edges of what the kernels accept, for a process that checks every index."""

from puzzlefarm.games.ships import game
from tests.puzzlefarm.games.ships.puzzles import RECIPES, bare, check, hints_to_the_end, made, puzzle

FULLEST = puzzle([8, 0] * 8, [8, 0] * 8, [1] * 64)
LONGEST = puzzle([0, 16] * 8, [8] * 16, [16] * 8)
BIG_FLEET = (6, 5, 5, 4, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1)


def answers():
    for name in RECIPES:
        for seed in range(10):
            yield (one := made(name, seed))
            yield check(one.puzzle)
        yield list(hints_to_the_end(one.puzzle))
        yield (one := made(name, height=16, width=16, fleet=BIG_FLEET))
        yield check(one.puzzle)
        yield game.solve_features(one.puzzle, one.solution)
        for height, width, fleet in ((1, 1, (1,)), (1, 16, (16,)), (16, 2, (9, 3, 1)), (16, 16, (1,) * 64)):
            yield made(name, height=height, width=width, fleet=fleet, max_tries=3)
    yield made(height=16, width=16, revealed=256, drop_spares=True)
    yield check(bare(made("expert").puzzle), most=100_000)
    for one in (FULLEST, LONGEST, puzzle("1", "1", "1"), puzzle([1] * 16, [16], [16])):
        yield check(one)
        yield list(hints_to_the_end(one))
    yield check(puzzle([16] * 16, [16] * 16, [16] * 16))
    yield check(puzzle([1] * 16, [1] * 16, [1] * 16), most=1000)
    for symbol in "~#o<>^v+":
        yield check(puzzle(LONGEST.rows, LONGEST.cols, LONGEST.fleet, [symbol * 16] * 16))
        yield check(puzzle(LONGEST.rows, LONGEST.cols, LONGEST.fleet, ["." * 16] * 15 + ["." * 15 + symbol]))
