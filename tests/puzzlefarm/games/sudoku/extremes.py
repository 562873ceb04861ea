"""Calls at the limits of what the kernels accept, to be run with bounds checking on."""

from random import Random

from puzzlefarm.errors import AnswerIsNo
from tests.puzzlefarm.games.sudoku.puzzles import (
    BEYOND_CHAINS,
    RECIPES,
    THREE_DIGITS_IN_TWO_SQUARES,
    check,
    generated,
    hint,
    made,
)


def answers():
    for name in RECIPES:
        for grid, solution in generated(name, 15):
            yield check(grid, solution)
            yield check(solution)
        yield hint(grid)
    random = Random(0)
    for side in 4, 6, 9:
        for needs in "singles", "pairs", "patterns", "chains":
            for fewest, most in (0, 81), (side * side - 4, 81), (0, 2 * side):
                yield made("easy", size=side, needs=needs, min_clues=fewest, max_clues=most, max_tries=5)
        for symmetry in "half-turn", "quarter-turn", "mirror", "diagonal":
            for needs in "singles", "chains":
                yield made("easy", size=side, needs=needs, min_clues=0, max_tries=2, symmetry=symmetry)
        yield check("." * side**2, most=1000)
        yield check(str(side) * side**2)
        for _ in range(50):
            yield check("".join(random.choices("." * 50 + "123456789"[:side], k=side**2)), most=20)
    yield check(THREE_DIGITS_IN_TWO_SQUARES)
    yield check(BEYOND_CHAINS)
    try:
        yield hint(BEYOND_CHAINS)
    except AnswerIsNo as refusal:
        yield str(refusal)
