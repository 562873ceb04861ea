"""One seed's tries: grow a layout, then edit its bridges until it has one solution at the right level."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.bridges import outcomes
from puzzlefarm.games.bridges.bounds import island_counts
from puzzlefarm.games.bridges.charts import (
    NO_SPAN,
    NONE,
    SPAN_SLOTS,
    Chart,
    Counts,
    blank_chart,
    charted_upright,
    code_at,
    copy_counts,
    write_codes,
)
from puzzlefarm.games.bridges.checking import judge
from puzzlefarm.games.bridges.grids import PLACES, ROW, Codes, Grid, solution_of
from puzzlefarm.games.bridges.layouts import (
    ATTEMPTS_AN_ISLAND,
    Style,
    edit,
    grow_islands,
    lay_bridges,
    write_numbers,
)
from puzzlefarm.games.bridges.limits import LAYOUT_STEPS, SEED_STEPS
from puzzlefarm.games.bridges.model import WATER, Puzzle, Recipe, Solution
from puzzlefarm.games.bridges.outcomes import (
    MADE,
    MANY_SOLUTIONS,
    NEEDS_GUESSING,
    NO_ROOM,
    STEP_LIMIT,
    TOO_EASY,
    TOO_HARD,
)
from puzzlefarm.games.bridges.solver import LEVEL_POINTS, UNSOLVED
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel, slots
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.stream import Stream

_FAR = len(LEVELS) * LEVEL_POINTS
"""A layout's distance is how far its score lies from those of the wanted level. One with no score is this far."""
_SLACK = 10
"""An edit may lose this many points, so that a try can leave a dead end."""
_WATER, _ZERO = ord(WATER), ord("0")
_OUTCOMES = len(outcomes.NAMES)

_Wanted = tuple[int, int, int, int, int, int, int, int, int]


def generate(recipe: Recipe, stream: Stream) -> Made[Puzzle, Solution]:
    area = recipe.height * recipe.width
    squares, codes, tries = (
        np.empty(area, np.uint8),
        np.empty(2 * area, np.int64),
        np.zeros(_OUTCOMES, np.int64),
    )
    outcome, end = _run_tries(np.uint64(stream.key), _wanted(recipe), squares, codes, tries)
    rejections = {name: count for name, count in zip(outcomes.NAMES, tries.tolist(), strict=True) if count}
    if outcome == NONE:
        return Made(rejections)
    puzzle = Puzzle(grid=rows_of(squares.tobytes().decode(), recipe.width))
    return Made(rejections, puzzle, solution_of(codes[:end]), off_level=outcome != MADE)


@lru_cache(maxsize=64)
def _wanted(recipe: Recipe) -> _Wanted:
    islands = island_counts(recipe)
    style = islands.start, islands.stop - 1, recipe.loops, recipe.doubles
    return recipe.height, recipe.width, *style, LEVELS.index(recipe.level), recipe.max_edits, recipe.max_tries


@entry_kernel
def _run_tries(
    key: np.uint64, wanted: _Wanted, squares: NDArray[np.uint8], codes: Codes, tries: NDArray[np.int64]
) -> tuple[int, int]:
    """Write the closest puzzle, and count the other tries. Returns its outcome or `NONE`, and its codes' end."""
    height, width, min_islands, max_islands, loops, doubles, level, max_edits, max_tries = wanted
    style, grid = Style(min_islands, max_islands, loops, doubles), Grid(height, width, slots(PLACES, 0))
    blank, bridged, counts = blank_chart(), slots(PLACES, 0), slots(SPAN_SLOTS, 0)
    budget, kept, least_distance, end = budget_of(SEED_STEPS), NONE, _FAR, 0
    for number in range(max_tries):
        draws = draws_for_try(key, number)
        spend(budget, height * width + ATTEMPTS_AN_ISLAND * max_islands)
        outcome = NO_ROOM
        if grow_islands(draws, style, grid, bridged):
            chart = charted_upright(blank, grid)
            lay_bridges(draws, style, chart, bridged, counts)
            outcome, distance = _approach(draws, style, chart, counts, grid, level, max_edits, budget)
            if distance < least_distance:
                kept, least_distance, end = outcome, distance, write_codes(chart, counts, codes, 0)
                write_numbers(chart, counts, grid)
                _write_squares(grid, squares)
        tries[outcome] += 1
        if outcome == MADE or is_spent(budget):
            break
    if kept != NONE:
        tries[kept] -= 1
    return kept, end


@kernel
def _approach(
    draws: Draws,
    style: Style,
    chart: Chart,
    best: Counts,
    grid: Grid,
    level: int,
    max_edits: int,
    budget: Budget,
) -> tuple[int, int]:
    """Edit the layout in `best` towards `level`. Leaves the closest there, and gives its outcome and distance."""
    blank, first, second = blank_chart(), slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    current, trial = slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    copy_counts(chart, best, trial)
    trial[NO_SPAN] = 0
    best_outcome, best_distance, current_distance, span = NO_ROOM, _FAR, _FAR, NONE
    for edits in range(max_edits + 1):
        if edits:
            copy_counts(chart, current, trial)
            if not edit(draws, style, chart, trial, below(draws, chart.span_count) if span == NONE else span):
                span = NONE
                continue
        write_numbers(chart, trial, grid)
        twin, found, grade, left = judge(blank, grid, 2, LAYOUT_STEPS, first, second)
        spend(budget, grid.height * grid.width + LAYOUT_STEPS - left)
        if left < 0 or grade.level == UNSOLVED:
            outcome, distance = (
                STEP_LIMIT if left < 0 else MANY_SOLUTIONS if found > 1 else NEEDS_GUESSING,
                _FAR,
            )
        elif grade.level < level:
            outcome, distance = TOO_EASY, LEVEL_POINTS * level - grade.score
        elif grade.level > level:
            outcome, distance = TOO_HARD, grade.score - LEVEL_POINTS * level
        else:
            outcome, distance = MADE, 0
        if distance <= current_distance + _SLACK:
            current_distance = distance
            copy_counts(chart, trial, current)
        if distance <= best_distance:
            best_outcome, best_distance = outcome, distance
            copy_counts(chart, trial, best)
        if outcome == MADE or is_spent(budget):
            break
        # Until a layout has one solution, the edits go where two of its solutions differ.
        span = (
            _disputed(draws, chart, twin, first, second) if found > 1 and current_distance == _FAR else NONE
        )
    return best_outcome, best_distance


@kernel
def _disputed(draws: Draws, chart: Chart, twin: Chart, first: Counts, second: Counts) -> int:
    """A span of `chart` on which two solutions of its `twin` differ, each as likely as another."""
    code = seen = 0
    for span in range(twin.span_count):
        if first[span] != second[span]:
            seen += 1
            if not below(draws, seen):
                code = code_at(twin, span, 0)
    for span in range(chart.span_count):
        if code_at(chart, span, 0) == code:
            return span
    return NONE


@kernel
def _write_squares(grid: Grid, squares: NDArray[np.uint8]) -> None:
    for row in range(grid.height):
        for column in range(grid.width):
            number = grid.numbers[ROW * row + column]
            squares[grid.width * row + column] = _ZERO + number if number else _WATER
