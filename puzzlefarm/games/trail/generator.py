"""Generates boards by drawing a random Hamiltonian path and adding clues until it is the only solution.

A seed draws a path (`paths.py`) and walls (`walls.py`), and keeps them for `TRIES_PER_BOARD` tries. Each try
numbers the path afresh (`numbering.py`).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.trail.bounds import first_numbers, most_numbers, most_walls
from puzzlefarm.games.trail.constants import BUNCHED, MADE, OUTCOME_NAMES, TOO_MANY_NUMBERS, TRIES_PER_BOARD
from puzzlefarm.games.trail.counter import Layout
from puzzlefarm.games.trail.links import Places, clear_walls, way_between
from puzzlefarm.games.trail.model import MOST_PLACES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.trail.numbering import (
    Draft,
    add_until_unique,
    list_numbers,
    longest_leg,
    longest_run,
    space_out,
    thin,
)
from puzzlefarm.games.trail.paths import draw_path
from puzzlefarm.games.trail.places import cells_at, walls_at
from puzzlefarm.games.trail.walls import LINE_SLOTS, build_walls, sides_of
from puzzlefarm.kit.draws import Draws, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.stream import Stream

_Setting = tuple[int, int, int, int, int, int, int, int, int, int]
"""A `_Wanted` as a plain tuple, which enters a kernel faster."""


class _Wanted(NamedTuple):
    height: int
    width: int
    fewest_walls: int
    most_walls: int
    first_numbers: int
    most_numbers: int
    thinned: int
    max_run: int
    max_steps: int
    max_tries: int


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle or the recipe's `max_tries` is reached."""
    height, width, length = recipe.height, recipe.width, recipe.height * recipe.width
    tally, written = blank_tally(OUTCOME_NAMES), np.empty((3, 2 * length), np.uint8)
    numbers, walls, leg = _run_tries(np.uint64(stream.key), _setting(recipe), tally, written)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not numbers:
        return Made(rejections)
    puzzle = Puzzle(
        height=height,
        width=width,
        numbers=cells_at(written[1, :numbers].tobytes(), height, width),
        walls=walls_at(written[2, : 2 * walls].tobytes(), height, width),
    )
    solution = Solution(path=cells_at(written[0, :length].tobytes(), height, width))
    return Made(rejections, puzzle, solution, known={"numbers": numbers, "walls": walls, "longest_leg": leg})


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> _Setting:
    walls, numbers = (recipe.min_walls, most_walls(recipe)), (first_numbers(recipe), most_numbers(recipe))
    limits = recipe.max_run, recipe.max_steps, recipe.max_tries
    return recipe.height, recipe.width, *walls, *numbers, int(recipe.thinned), *limits


@entry_kernel
def _run_tries(key: np.uint64, setting: _Setting, tally: Tally, written: Places) -> tuple[int, int, int]:
    """Return how many numbers and walls the puzzle has and its longest leg, or zeros if no try made one.

    The path, the numbers and the walls go to the three rows of `written`. Rejected tries are counted in
    `tally`.
    """
    wanted = _Wanted(*setting)
    height, width, length = wanted.height, wanted.width, wanted.height * wanted.width
    layout = Layout(height, width, slots(MOST_PLACES, length), slots(MOST_PLACES, length))
    draft = Draft(layout, length, slots(MOST_PLACES, length), slots(MOST_PLACES, True), wanted.max_steps)
    lines, numbers = slots(LINE_SLOTS, length), slots(MOST_PLACES, length)
    walls = 0
    for number in range(wanted.max_tries):
        draws = draws_for_try(key, number)
        if number % TRIES_PER_BOARD == 0:
            clear_walls(layout.exits, height, width)
            draw_path(height, width, layout.exits, draft.path, draws)
            _favour_the_path(draft)
            walls = build_walls(layout, wanted.fewest_walls, wanted.most_walls, lines, draws)
        outcome = _try_numbers(draft, wanted, draws)
        if outcome == MADE:
            count = list_numbers(draft, numbers)
            for index in range(length):
                written[0, index] = draft.path[index]
            for index in range(count):
                written[1, index] = numbers[index]
            for index in range(walls):
                written[2, 2 * index], written[2, 2 * index + 1] = sides_of(lines[index], width)
            return count, walls, longest_leg(draft)
        tally[outcome] += 1
    return 0, 0, 0


@kernel
def _favour_the_path(draft: Draft) -> None:
    """Make the counter guess the path's own links first."""
    favoured = draft.layout.favoured
    favoured[draft.path[0]] = 0
    for index in range(1, draft.length):
        before, place = draft.path[index - 1], draft.path[index]
        favoured[before] |= 1 << way_between(before, place)
        favoured[place] = 1 << way_between(place, before)


@kernel
def _try_numbers(draft: Draft, wanted: _Wanted, draws: Draws) -> int:
    space_out(draft, wanted.first_numbers, draws)
    if not add_until_unique(draft, draft.length if wanted.thinned else wanted.most_numbers):
        return TOO_MANY_NUMBERS
    if wanted.thinned:
        thin(draft, draws)
    if list_numbers(draft, slots(MOST_PLACES, draft.length)) > wanted.most_numbers:
        return TOO_MANY_NUMBERS
    return BUNCHED if longest_run(draft) > wanted.max_run else MADE
