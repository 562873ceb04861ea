"""Measures the features of a run, and bounds them for a recipe."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.features import Bounds
from puzzlefarm.games.slidesmith.boards import Letters, as_letters, read_grid, read_pattern
from puzzlefarm.games.slidesmith.bounds import MOST_LEGAL_WALLS, bar_lengths
from puzzlefarm.games.slidesmith.constants import CHECK_STEPS, DEEPEST, MOST_BOARDS
from puzzlefarm.games.slidesmith.features import COSTS, GAPS
from puzzlefarm.games.slidesmith.grids import grid_of, wall_bits
from puzzlefarm.games.slidesmith.model import (
    BLANK,
    COLOURS,
    ROUNDS,
    SIDE,
    TILES_A_COLOUR,
    Puzzle,
    Recipe,
    Rules,
    Solution,
)
from puzzlefarm.games.slidesmith.solver import (
    blank_search,
    clear_finishes,
    cost_from,
    keep_finishes,
    score_of,
    start_search,
    width_after,
)
from puzzlefarm.games.slidesmith.walls import blank_reach, fill_reach, from_bits
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.models import Json


def layout_features(run: Puzzle, solution: Solution) -> Json:
    tiles, bars = "".join(map("".join, run.patterns)).replace(BLANK, ""), bar_lengths(run.walls)
    row, column = divmod("".join(run.board).index(BLANK), SIDE)
    rims = (row in (0, SIDE - 1)) + (column in (0, SIDE - 1))
    return {
        "par": run.par,
        "tiles": len(tiles),
        "colours": len(set(tiles)),
        "walls": len(run.walls),
        "bars": len(bars),
        "longest_bar": max(bars, default=0),
        "gap": "centre" if row == column == SIDE // 2 else GAPS[2 - rims],
    }


def solve_features(run: Puzzle, solution: Solution) -> Json:
    letters = as_letters("".join([*run.board, *map(grid_of, run.patterns)]))
    costs, widths = np.empty(ROUNDS, np.int64), np.empty(ROUNDS, np.int64)
    _play(letters, wall_bits(run.walls), costs, widths)
    each_cost = costs.tolist()
    return dict(zip(COSTS, each_cost, strict=True)) | {
        "longest_round": max(each_cost),
        "shortest_round": min(each_cost),
        "opening": int(widths[0]),
        "endings": int(widths[-1]),
    }


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    least, most = sum(recipe.min_costs), sum(recipe.max_costs)
    # A round must also leave a par that the other rounds can bring within the recipe's bounds.
    costs = [
        (max(low, recipe.min_par - (most - high)), min(high, recipe.max_par - (least - low)))
        for low, high in zip(recipe.min_costs, recipe.max_costs, strict=True)
    ]
    lows, highs = zip(*costs, strict=True)
    tiles, bars = sum(recipe.tiles), max(1, recipe.min_bars)
    return (
        dict(zip(COSTS, costs, strict=True))
        | dict.fromkeys(("widest_frontier", "opening", "endings"), (1, MOST_BOARDS))
        | {
            "score": (score_of(lows, recipe.tiles), score_of(highs, recipe.tiles)),
            "par": (max(least, recipe.min_par), min(most, recipe.max_par)),
            "tiles": (tiles, tiles),
            "colours": (-(-max(recipe.tiles) // TILES_A_COLOUR), len(COLOURS)),
            "walls": (
                bars * recipe.min_bar_length,
                min(MOST_LEGAL_WALLS, recipe.max_bars * recipe.max_bar_length),
            ),
            "bars": (bars, recipe.max_bars),
            "longest_bar": (recipe.min_bar_length, recipe.max_bar_length),
            "longest_round": (max(lows), max(highs)),
            "shortest_round": (min(lows), min(highs)),
        }
    )


@entry_kernel
def _play(letters: Letters, bits: int, costs: NDArray[np.int64], widths: NDArray[np.int64]) -> None:
    """Write each round's cost and the size of the frontier that it leaves. The run must be fair."""
    reach, search = blank_reach(), blank_search(budget_of(CHECK_STEPS))
    fill_reach(reach, from_bits(bits))
    start_search(search, read_grid(letters, 0))
    for round_ in range(ROUNDS):
        pattern = read_pattern(letters, 1 + round_)
        clear_finishes(search, round_)
        costs[round_] = min(DEEPEST, cost_from(search, search.starts[round_], pattern, reach, DEEPEST))
        for index in range(search.starts[round_], search.starts[round_ + 1]):
            keep_finishes(search, round_, index, pattern, reach, costs[round_])
        widths[round_] = width_after(search, round_)
