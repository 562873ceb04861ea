"""Inputs at the limits of what the kernels accept. The golden tests run them with bounds checks on."""

from tests.puzzlefarm.games.lines.puzzles import RECIPES, check, hints_to_the_end, made

LOOSE = {"min_depth": 1, "min_cover": 0, "min_bent": 0, "max_free": 100, "max_tries": 3}


def answers():
    for name in RECIPES:
        for seed in range(10):
            yield (one := made(name, seed))
            yield check(one.puzzle)
        yield list(hints_to_the_end(one.puzzle))
    for height, width in ((3, 3), (3, 50), (50, 3), (50, 50)):
        for shape in ("rectangle", "ring", "cross"):
            for max_length, bends in ((2, 50), (3, 100), (2500, 0)):
                yield made(
                    height=height, width=width, shape=shape, max_length=max_length, bends=bends, **LOOSE
                )
    yield made(height=3, width=3, min_depth=4, min_cover=100, max_tries=900)
