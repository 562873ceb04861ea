"""Generates a puzzle by random growth and local search (threshold accepting).

Each try grows a layout, and then edits its bridges until it has one solution at the wanted level. The
search minimizes a distance: how far the layout's score is from the scores of that level.
"""

from functools import lru_cache

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.bridges.bounds import island_counts
from puzzlefarm.games.bridges.constants import (
    LAYOUT_STEPS,
    MADE,
    MANY_SOLUTIONS,
    NEEDS_GUESSING,
    NO_ROOM,
    OUTCOME_NAMES,
    SEED_STEPS,
    STEP_LIMIT,
    TOO_EASY,
    TOO_HARD,
)
from puzzlefarm.games.bridges.grades import LEVEL_POINTS, grade_of
from puzzlefarm.games.bridges.graph import (
    NONE,
    SPAN_SLOTS,
    Counts,
    Graph,
    blank_graph,
    code_at,
    copy_counts,
    graph_of,
    read_numbers,
    upright_graph,
    write_codes,
)
from puzzlefarm.games.bridges.grids import PLACES, ROW, Codes, Grid, solution_of
from puzzlefarm.games.bridges.judging import judge
from puzzlefarm.games.bridges.layouts import Style, edit, grow_islands, lay_bridges, write_numbers
from puzzlefarm.games.bridges.least_twin import UPRIGHT, least_twin
from puzzlefarm.games.bridges.model import WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.bridges.solver import UNSOLVED
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.stream import Stream

_FAR = len(LEVELS) * LEVEL_POINTS
"""The distance of a layout that has no score."""
_MOST_POINTS_LOST = 10
"""An edit is accepted even if it loses this many points, so that a try can leave a local minimum."""
_STEPS_PER_SQUARE = 10
"""The cost of growing a layout."""
_WATER, _ZERO, _SPACE = ord(WATER), ord("0"), ord(" ")

_Setting = tuple[int, int, int, int, int, int, int, int, int]
_Grade = tuple[int, int, int, int]
"""The arguments of `grade_of`."""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries. If none reaches the level, return the closest puzzle that was found."""
    room = recipe.height * (recipe.width + 1)
    text, codes, tally = bytearray(room), np.empty(2 * room, np.int64), blank_tally(OUTCOME_NAMES)
    outcome, end, grade = _run_tries(np.uint64(stream.key), _setting(recipe), text, codes, tally)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if outcome == NONE:
        return Made(rejections)
    puzzle = Puzzle(grid=tuple(text.decode().split()))
    known = grade_of(*grade) if outcome == MADE else None
    return Made(rejections, puzzle, solution_of(codes[:end]), outcome != MADE, known)


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> _Setting:
    islands = island_counts(recipe)
    style = islands.start, islands.stop - 1, recipe.loops, recipe.doubles
    return recipe.height, recipe.width, *style, LEVELS.index(recipe.level), recipe.max_edits, recipe.max_tries


@entry_kernel
def _run_tries(
    key: np.uint64, setting: _Setting, text: bytearray, codes: Codes, tally: Tally
) -> tuple[int, int, _Grade]:
    """Write the closest puzzle to `text` and `codes`, and count the other tries by outcome in `tally`.

    Returns that puzzle's outcome, or `NONE` if there is no puzzle, the index where its codes end, and its
    grade if the outcome is `MADE`.
    """
    height, width, min_islands, max_islands, loops, doubles, level, max_edits, max_tries = setting
    style, grid = Style(min_islands, max_islands, loops, doubles), Grid(height, width, slots(PLACES, 0))
    blank, bridged, counts = blank_graph(), slots(PLACES, 0), slots(SPAN_SLOTS, 0)
    budget, kept, least_distance, end = budget_of(SEED_STEPS), NONE, _FAR, 0
    grade = (0, 0, 0, 0)
    for number in range(max_tries):
        draws = draws_for_try(key, number)
        spend(budget, _STEPS_PER_SQUARE * height * width)
        outcome = NO_ROOM
        if grow_islands(draws, style, grid, bridged):
            graph = upright_graph(blank, grid)
            lay_bridges(draws, style, graph, bridged, counts)
            outcome, distance, grade = _local_search(
                draws, style, graph, counts, grid, level, max_edits, budget
            )
            if distance < least_distance:
                kept, least_distance, end = outcome, distance, write_codes(graph, counts, codes, 0)
                write_numbers(graph, counts, grid)
                _write_rows(grid, text)
        tally[outcome] += 1
        if outcome == MADE or is_spent(budget):
            break
    if kept != NONE:
        tally[kept] -= 1
    return kept, end, grade


@kernel
def _local_search(
    draws: Draws,
    style: Style,
    graph: Graph,
    best: Counts,
    grid: Grid,
    level: int,
    max_edits: int,
    budget: Budget,
) -> tuple[int, int, _Grade]:
    """Edit the layout in `best` towards `level`, and leave the closest one there.

    Returns that layout's outcome, its distance, and its grade if the outcome is `MADE`.
    """
    twin, traversal = graph, UPRIGHT
    blank, first, second = blank_graph(), slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    current, trial = slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    copy_counts(graph, best, trial)
    best_outcome, best_distance, current_distance, span = NO_ROOM, _FAR, _FAR, NONE
    made_grade = (0, 0, 0, 0)
    for edits in range(max_edits + 1):
        if edits:
            copy_counts(graph, current, trial)
            if not edit(draws, style, graph, trial, below(draws, graph.span_count) if span == NONE else span):
                span = NONE
                continue
        write_numbers(graph, trial, grid)
        # An edit moves no island, so the twin's graph is built again only if another twin becomes the least.
        least = least_twin(grid)
        if least != traversal:
            twin, traversal = graph_of(blank, grid, least), least
        read_numbers(twin, grid)
        found, grade, left = judge(twin, LAYOUT_STEPS, first, second)
        spend(budget, grid.height * grid.width + LAYOUT_STEPS - left)
        if left < 0 or grade.level == UNSOLVED:
            outcome = STEP_LIMIT if left < 0 else MANY_SOLUTIONS if found > 1 else NEEDS_GUESSING
            distance = _FAR
        elif grade.level < level:
            outcome, distance = TOO_EASY, LEVEL_POINTS * level - grade.score
        elif grade.level > level:
            outcome, distance = TOO_HARD, grade.score - LEVEL_POINTS * level
        else:
            outcome, distance = MADE, 0
            made_grade = grade.level, grade.hardest, grade.what_ifs, grade.score
        taken = distance <= current_distance + (_MOST_POINTS_LOST if distance < _FAR else 0)
        if taken:
            current_distance = distance
            copy_counts(graph, trial, current)
        if distance <= best_distance:
            best_outcome, best_distance = outcome, distance
            copy_counts(graph, trial, best)
        if outcome == MADE or is_spent(budget):
            break
        # Aim the next edit at the span that makes the layout ambiguous or too hard, if there is one.
        span = NONE
        if taken and found > 1:
            span = _same_span(graph, twin, _differing_span(draws, twin, first, second))
        elif taken and outcome == TOO_HARD:
            span = _same_span(graph, twin, grade.hardest_span)
    return best_outcome, best_distance, made_grade


@kernel
def _differing_span(draws: Draws, graph: Graph, first: Counts, second: Counts) -> int:
    """Choose a span on which two solutions differ, uniformly, by reservoir sampling."""
    chosen = seen = 0
    for span in range(graph.span_count):
        if first[span] != second[span]:
            seen += 1
            if not below(draws, seen):
                chosen = span
    return chosen


@kernel
def _same_span(graph: Graph, twin: Graph, span_of_twin: int) -> int:
    """Translate a span's number in the twin's graph to its number in `graph`."""
    code, span = code_at(twin, span_of_twin, 0), 0
    while code_at(graph, span, 0) != code:
        span += 1
    return span


@kernel
def _write_rows(grid: Grid, text: bytearray) -> None:
    for row in range(grid.height):
        for column in range(grid.width):
            number = grid.numbers[ROW * row + column]
            text[(grid.width + 1) * row + column] = _ZERO + number if number else _WATER
        text[(grid.width + 1) * row + grid.width] = _SPACE
