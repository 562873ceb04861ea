"""Generates puzzles by rejection sampling over boards that are solvable by construction.

Each try fills a shape with lines (layouts.py). A seed returns the first board that meets the recipe's bounds
on cover, bends, free lines and depth.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.lines import constants
from puzzlefarm.games.lines.boards import (
    BORDER,
    GAP,
    OFF_SHAPE,
    PLACES,
    ROW,
    Board,
    blank_board,
    heading,
    is_bent,
)
from puzzlefarm.games.lines.bounds import ALL_WAYS_FROM, shapes_for
from puzzlefarm.games.lines.layouts import Style, fill_shape
from puzzlefarm.games.lines.model import MOST_LINES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.lines.shapes import INSIDE
from puzzlefarm.kit.budget import is_spent, spend
from puzzlefarm.kit.draws import below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.rows import Rows
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.stream import Stream

_TRIES_A_SHAPE = 100
"""The number of tries before a seed moves on to the next shape.

Staying with one shape keeps the awkward shapes as common as the others. Moving on at last is necessary
because a shape may be too small for the recipe.
"""
_STEPS_A_SQUARE = 40
"""The steps charged for each square in a try. `reserve_runs` counts its own steps on top of these."""
_NO_WAVE = MOST_LINES + 2
"""The wave of a line that has not left yet. It is later than any real wave."""
_ALL_WAYS = 0b1111
_INSIDE = ord(INSIDE)
_CELLS = [(place // ROW - 1, place % ROW - 1) for place in range(PLACES)]

_Numbers = NDArray[np.int64]
_Bounds = tuple[int, int, int, int]
_RecipeNumbers = tuple[int, int, int, int, int, int, int, int, int]


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries, and return its rejections, with the puzzle and solution if one was made."""
    shapes, squares, numbers = _kernel_inputs(recipe)
    area = recipe.height * recipe.width
    places, ends, waves = np.empty(area, np.int64), np.empty(area, np.int64), np.empty(area, np.int64)
    tally = blank_tally(constants.OUTCOME_NAMES)
    shape, count = _run_tries(np.uint64(stream.key), squares, numbers, places, ends, waves, tally)
    rejections = rejections_in(tally, constants.OUTCOME_NAMES)
    if not count:
        return Made(rejections)
    cuts = [0, *ends[:count].tolist()]
    cells = tuple([_CELLS[place] for place in places[: cuts[-1]].tolist()])
    puzzle = Puzzle(shape=shapes[shape], lines=tuple([cells[start:end] for start, end in pairwise(cuts)]))
    wave_of = waves[:count].tolist()
    order = sorted(range(count), key=wave_of.__getitem__)
    known = {"depth": wave_of[order[-1]], "free": wave_of.count(1)}
    return Made(rejections, puzzle, Solution(order=tuple(order)), known=known)


@lru_cache(maxsize=64)
def _kernel_inputs(recipe: Recipe) -> tuple[list[Rows], bytes, _RecipeNumbers]:
    """Return the recipe's shapes, their squares joined as bytes, and its numbers for `_run_tries`."""
    shapes = shapes_for(recipe)
    squares = "".join(row for shape in shapes for row in shape).encode()
    style = recipe.height, recipe.width, recipe.max_length, recipe.bends
    bounds = recipe.min_cover, recipe.min_bent, recipe.min_depth, recipe.max_free
    return shapes, squares, (*style, recipe.max_tries, *bounds)


@entry_kernel
def _run_tries(
    key: np.uint64,
    squares: bytes,
    numbers: _RecipeNumbers,
    places: _Numbers,
    ends: _Numbers,
    waves: _Numbers,
    tally: Tally,
) -> tuple[int, int]:
    """Run tries until one makes a puzzle, write it out, and count the rejected ones in `tally`.

    Returns the index of the shape that was filled and the number of lines, which is 0 if every try failed.
    """
    height, width, longest, bends, max_tries = numbers[:5]
    board, wave_of = blank_board(constants.SEED_STEPS), slots(MOST_LINES, 0)
    style, shapes = Style(longest, bends, max(1, min(height, width) // 4)), len(squares) // (height * width)
    first_shape = below(draws_for_try(key, 0), shapes)
    for number in range(max_tries):
        shape = (first_shape + number // _TRIES_A_SHAPE) % shapes
        size = _reset_board(board, height, width, squares, shape)
        fill_shape(board, size, style, draws_for_try(key, number + 1))
        outcome = _outcome_of(board, size, numbers[5:], wave_of)
        if outcome == constants.MADE:
            _write_lines(board, height, wave_of, places, ends, waves)
            return shape, board.lines[0]
        tally[outcome] += 1
        spend(board.budget, _STEPS_A_SQUARE * height * width)
        if is_spent(board.budget):
            break
    return 0, 0


@kernel
def _reset_board(board: Board, height: int, width: int, squares: bytes, shape: int) -> int:
    """Set the board up with a shape and no lines, and return the number of squares in the shape."""
    for place in range((height + 2) * ROW):
        board.owner[place], board.reserved[place] = BORDER, 0
    for line in range(height * width // 2):
        board.awaited[line] = 0
    board.lines[0] = board.stamp[0] = size = 0
    for row in range(height):
        for column in range(width):
            place = (row + 1) * ROW + column + 1
            board.owner[place] = OFF_SHAPE
            if squares[(shape * height + row) * width + column] == _INSIDE:
                board.owner[place], board.squares[size] = GAP, place
                size += 1
    return size


@kernel
def _outcome_of(board: Board, size: int, bounds: _Bounds, wave_of: Slots[int]) -> int:
    """Return MADE, with each line's wave in `wave_of`, or else the first bound that the board misses."""
    min_cover, min_bent, min_depth, max_free = bounds
    lines, covered, bent, headings = board.lines[0], 0, 0, 0
    for line in range(lines):
        step = heading(board, line)
        covered += board.length[line]
        bent += is_bent(board, line)
        headings |= 1 << (2 * (abs(step) == 1) + (step > 0))
        wave_of[line] = _NO_WAVE
    if not lines or 100 * covered < min_cover * size:
        return constants.TOO_SPARSE
    if 100 * bent < min_bent * lines:
        return constants.TOO_STRAIGHT
    if lines >= ALL_WAYS_FROM and headings != _ALL_WAYS:
        return constants.ONE_SIDED
    free = _take_wave(board, 1, wave_of)
    if free > (max_free * lines + 99) // 100:
        return constants.TOO_MANY_FREE
    depth = 1
    while _take_wave(board, depth + 1, wave_of):
        depth += 1
    return constants.TOO_SHALLOW if depth < min_depth else constants.MADE


@kernel
def _take_wave(board: Board, wave: int, wave_of: Slots[int]) -> int:
    """Assign this wave to every line that the earlier waves have freed, and return how many there are."""
    taken = 0
    for line in range(board.lines[0]):
        if wave_of[line] > wave:
            step = heading(board, line)
            place = board.head[line] + step
            while board.owner[place] != BORDER and (
                board.owner[place] <= GAP or wave_of[board.owner[place]] < wave
            ):
                place += step
            if board.owner[place] == BORDER:
                wave_of[line] = wave
                taken += 1
    return taken


@kernel
def _write_lines(
    board: Board, height: int, wave_of: Slots[int], places: _Numbers, ends: _Numbers, waves: _Numbers
) -> None:
    """Write each line's places (tail first) to `places`, its end index to `ends` and its wave to `waves`.

    The lines are listed by their tails in reading order, as the order of building would give a solution away.
    """
    listed = end = 0
    for tail in range((height + 1) * ROW):
        line = board.owner[tail]
        if line > GAP and board.tail[line] == tail:
            end += board.length[line]
            ends[listed], waves[listed] = end, wave_of[line]
            listed += 1
            place = board.head[line]
            for back in range(board.length[line]):
                places[end - 1 - back] = place
                place = board.behind[place]
