"""What each symmetry adds to the cost of a Sudoku recipe.

python -m benchmarks.symmetry
"""

import time
from collections.abc import Iterator
from itertools import count
from statistics import median

from benchmarks.measuring import REPEATS, print_table
from puzzlefarm.engine.maker import Maker, maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.sudoku.symmetry import MOTIONS
from puzzlefarm.kit.levels import LEVELS

_SECONDS_A_RUN = 1
_MOST_FOR_A_HALF_TURN = 3
"""The target, as a multiple of the plain recipe's cost."""


def _milliseconds(maker: Maker, seeds: Iterator[int]) -> float:
    """Return the CPU time for each puzzle made, so that a seed which makes none adds to it."""
    start, made = time.process_time(), 0
    while (seconds := time.process_time() - start) < _SECONDS_A_RUN:
        made += maker.make(next(seeds)).sound is not None
    return 1000 * seconds / made


def _row(recipe: str) -> list[str]:
    makers, cells = {}, {}
    for symmetry in MOTIONS:
        try:
            makers[symmetry] = maker_for("sudoku", recipe, changes={"symmetry": symmetry})
        except BadInput:
            cells[symmetry] = "Refused"
    makers["none"].make(0)
    seeds = count()
    # In turns, so that a slow spell of the machine falls on all.
    turns = [{name: _milliseconds(maker, seeds) for name, maker in makers.items()} for _ in range(REPEATS)]
    for symmetry in makers:
        times = median(turn[symmetry] / turn["none"] for turn in turns)
        is_missed = symmetry == "half-turn" and times > _MOST_FOR_A_HALF_TURN
        cells[symmetry] = f"{times:.1f}×" + ", missed" * is_missed
    cells["none"] = f"{median(turn['none'] for turn in turns):.2g} ms"
    return [f"`{recipe}`", *(cells[symmetry] for symmetry in MOTIONS)]


if __name__ == "__main__":
    print_table(["Recipe", *(f"`{symmetry}`" for symmetry in MOTIONS)], map(_row, LEVELS))
