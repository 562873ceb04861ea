"""One seed's tries: grow a layout, then edit its bridges until it has one solution at the right level."""

from functools import lru_cache

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.bridges import constants
from puzzlefarm.games.bridges.bounds import island_counts
from puzzlefarm.games.bridges.charts import (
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
from puzzlefarm.games.bridges.constants import (
    LAYOUT_STEPS,
    MADE,
    MANY_SOLUTIONS,
    NEEDS_GUESSING,
    NO_ROOM,
    SEED_STEPS,
    STEP_LIMIT,
    TOO_EASY,
    TOO_HARD,
)
from puzzlefarm.games.bridges.grades import LEVEL_POINTS
from puzzlefarm.games.bridges.grids import PLACES, ROW, Codes, Grid, solution_of
from puzzlefarm.games.bridges.layouts import Style, edit, grow_islands, lay_bridges, write_numbers
from puzzlefarm.games.bridges.model import WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.bridges.solver import UNSOLVED
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.stream import Stream

_FAR = len(LEVELS) * LEVEL_POINTS
"""The distance of a layout with no score. That of any other is from its score to the wanted level's."""
_SLACK = 10
"""An edit may lose this many points, so that a try can leave a dead end."""
_STEPS_A_SQUARE = 10
"""To grow a layout."""
_WATER, _ZERO, _SPACE = ord(WATER), ord("0"), ord(" ")

_Setting = tuple[int, int, int, int, int, int, int, int, int]


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    room = recipe.height * (recipe.width + 1)
    text, codes, tally = bytearray(room), np.empty(2 * room, np.int64), blank_tally(constants.OUTCOME_NAMES)
    outcome, end = _run_tries(np.uint64(stream.key), _setting(recipe), text, codes, tally)
    rejections = rejections_in(tally, constants.OUTCOME_NAMES)
    if outcome == NONE:
        return Made(rejections)
    puzzle = Puzzle(grid=tuple(text.decode().split()))
    return Made(rejections, puzzle, solution_of(codes[:end]), outcome != MADE)


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> _Setting:
    islands = island_counts(recipe)
    style = islands.start, islands.stop - 1, recipe.loops, recipe.doubles
    return recipe.height, recipe.width, *style, LEVELS.index(recipe.level), recipe.max_edits, recipe.max_tries


@entry_kernel
def _run_tries(
    key: np.uint64, setting: _Setting, text: bytearray, codes: Codes, tally: Tally
) -> tuple[int, int]:
    """Write the closest puzzle, and count the other tries by outcome.

    Returns its outcome or `NONE`, and where its codes end.
    """
    height, width, min_islands, max_islands, loops, doubles, level, max_edits, max_tries = setting
    style, grid = Style(min_islands, max_islands, loops, doubles), Grid(height, width, slots(PLACES, 0))
    blank, bridged, counts = blank_chart(), slots(PLACES, 0), slots(SPAN_SLOTS, 0)
    budget, kept, least_distance, end = budget_of(SEED_STEPS), NONE, _FAR, 0
    for number in range(max_tries):
        draws = draws_for_try(key, number)
        spend(budget, _STEPS_A_SQUARE * height * width)
        outcome = NO_ROOM
        if grow_islands(draws, style, grid, bridged):
            chart = charted_upright(blank, grid)
            lay_bridges(draws, style, chart, bridged, counts)
            outcome, distance = _approach(draws, style, chart, counts, grid, level, max_edits, budget)
            if distance < least_distance:
                kept, least_distance, end = outcome, distance, write_codes(chart, counts, codes, 0)
                write_numbers(chart, counts, grid)
                _write_rows(grid, text)
        tally[outcome] += 1
        if outcome == MADE or is_spent(budget):
            break
    if kept != NONE:
        tally[kept] -= 1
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
    """Edit the layout in `best` towards `level`. Keeps the closest there; gives its outcome and distance."""
    blank, first, second = blank_chart(), slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    current, trial = slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    copy_counts(chart, best, trial)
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
        taken = distance <= current_distance + (_SLACK if distance < _FAR else 0)
        if taken:
            current_distance = distance
            copy_counts(chart, trial, current)
        if distance <= best_distance:
            best_outcome, best_distance = outcome, distance
            copy_counts(chart, trial, best)
        if outcome == MADE or is_spent(budget):
            break
        # An edit goes to what is wrong with the current layout, where that has a place.
        span = NONE
        if taken and found > 1:
            span = _same_span(chart, twin, _disputed(draws, twin, first, second))
        elif taken and outcome == TOO_HARD:
            span = _same_span(chart, twin, grade.crux)
    return best_outcome, best_distance


@kernel
def _disputed(draws: Draws, chart: Chart, first: Counts, second: Counts) -> int:
    """A span on which two solutions differ, each as likely as another."""
    disputed = seen = 0
    for span in range(chart.span_count):
        if first[span] != second[span]:
            seen += 1
            if not below(draws, seen):
                disputed = span
    return disputed


@kernel
def _same_span(chart: Chart, twin: Chart, span_of_twin: int) -> int:
    code, span = code_at(twin, span_of_twin, 0), 0
    while code_at(chart, span, 0) != code:
        span += 1
    return span


@kernel
def _write_rows(grid: Grid, text: bytearray) -> None:
    for row in range(grid.height):
        for column in range(grid.width):
            number = grid.numbers[ROW * row + column]
            text[(grid.width + 1) * row + column] = _ZERO + number if number else _WATER
        text[(grid.width + 1) * row + grid.width] = _SPACE
