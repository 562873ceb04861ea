"""Generates a puzzle by rejection sampling.

Each try places the fleet at random, chooses the squares to give (`revealing.py`), and keeps the puzzle if
its grade has the wanted level.
"""

from functools import lru_cache

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.ships.boards import (
    ALPHABET,
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    UNKNOWN,
    WATER,
    Board,
    Bytes,
    blank_board,
    entry_at,
    fill,
)
from puzzlefarm.games.ships.clues import clues_of, length_of
from puzzlefarm.games.ships.constants import (
    MADE,
    NO_ROOM,
    OUTCOME_NAMES,
    SEED_STEPS,
    STEP_LIMIT,
    TOO_EASY,
    TOO_HARD,
    TRY_STEPS,
)
from puzzlefarm.games.ships.counter import count_solutions
from puzzlefarm.games.ships.grades import grade_of
from puzzlefarm.games.ships.least_twin import least_twin, write_out
from puzzlefarm.games.ships.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.ships.revealing import Wanted, choose_given
from puzzlefarm.games.ships.shapes import ACROSS, DOWN, ship_at, starts_between, surroundings
from puzzlefarm.games.ships.solver import PlainWork, solve
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, inlined, kernel
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import STRIDE, any_place, block, no_squares, size
from puzzlefarm.stream import Stream

_Setting = tuple[int, int, int, int, int, int]
"""A `Wanted` as a plain tuple, which is faster to pass to a kernel."""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle, or the tries or the steps run out."""
    height, width = recipe.height, recipe.width
    lines = height + width
    tally, out = blank_tally(OUTCOME_NAMES), np.empty((2, lines + height * width), np.uint8)
    made, work = _run_tries(np.uint64(stream.key), _setting(recipe), bytes(recipe.fleet), tally, out)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not made:
        return Made(rejections)
    asked, answer = out[0].tobytes(), out[1].tobytes()
    rows, cols = tuple(asked[:height]), tuple(asked[height:lines])
    puzzle = Puzzle(rows=rows, cols=cols, fleet=recipe.fleet, given=ALPHABET.rows_of(asked[lines:], width))
    solution = Solution(grid=ALPHABET.rows_of(answer[lines:], width))
    return Made(rejections, puzzle, solution, False, grade_of(*work))


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> _Setting:
    level = LEVELS.index(recipe.level)
    return recipe.height, recipe.width, level, recipe.revealed, int(recipe.drop_spares), recipe.max_tries


@entry_kernel
def _run_tries(
    key: np.uint64, setting: _Setting, fleet: bytes, tally: Tally, out: Bytes
) -> tuple[bool, PlainWork]:
    """Count rejections in `tally`. If a try makes a puzzle, write it and its solution to `out`.

    Returns whether one did, and the solver's work on that puzzle.
    """
    wanted, budget = Wanted(*setting), budget_of(SEED_STEPS)
    hidden, board = blank_board(wanted.height, wanted.width), blank_board(wanted.height, wanted.width)
    work = (0, 0, 0, 0)
    for number in range(wanted.max_tries):
        draws, outcome = draws_for_try(key, number), NO_ROOM
        if _hide_fleet(fleet, draws, hidden):
            # The counts nearly always decide which twin is least, and that is the one that will be graded.
            motion = least_twin(hidden, board)
            truth = clues_of(board, fleet)
            outcome, revealed = choose_given(truth, wanted, draws)
            if outcome == MADE:
                fill(board, ~revealed, UNKNOWN)
                outcome, work = _count_and_grade(board, fleet, wanted.level, budget)
            if outcome == MADE:
                write_out(board, motion, out, 0)
                fill(board, truth.shown[PIECE], PIECE)
                fill(board, truth.shown[WATER], WATER)
                write_out(board, motion, out, 1)
                return True, work
        tally[outcome] += 1
        if is_spent(budget):
            break
    return False, work


@kernel
def _hide_fleet(fleet: bytes, draws: Draws, board: Board) -> bool:
    """Lay each ship, longest first, on a random free place. Return False if one does not fit.

    The board gets the line counts and every square.
    """
    free = block(0, 0, board.height, board.width)
    for entry in range(entry_at(board, board.height, 0)):
        board.entries[entry] = 0 if entry < entry_at(board, 0, 0) else WATER
    for index in range(len(fleet)):
        length = length_of(fleet, index)
        across = starts_between(free, free, free, length, ACROSS)
        down = starts_between(free, free, free, length, DOWN)
        if not across | down:
            return False
        way = ACROSS if below(draws, size(across) + size(down)) < size(across) else DOWN
        place = any_place(draws, down if way == DOWN else across)
        ship = ship_at(place, length, way)
        free &= ~(ship | surroundings(ship))
        first, last = (TOP_END, BOTTOM_END) if way == DOWN else (LEFT_END, RIGHT_END)
        for along in range(length):
            row, column = place // STRIDE + along * (way == DOWN), place % STRIDE + along * (way == ACROSS)
            kind = SINGLE if length == 1 else first if along == 0 else last if along == length - 1 else MIDDLE
            board.entries[entry_at(board, row, column)] = kind
            board.entries[row] += 1
            board.entries[board.height + column] += 1
    return True


@inlined
def _count_and_grade(board: Board, fleet: bytes, level: int, seed_budget: Budget) -> tuple[int, PlainWork]:
    """Grade and count the puzzle exactly as its check will, and return the outcome and the solver's work."""
    twin = blank_board(board.height, board.width)
    least_twin(board, twin)
    clues, budget = clues_of(twin, fleet), budget_of(TRY_STEPS)
    _, work = solve(clues)
    plain = work.level, work.hardest, work.lookaheads, work.effort
    if work.level != level:
        return TOO_EASY if work.level < level else TOO_HARD, plain
    count_solutions(clues, 2, budget, slots(2, no_squares()))
    spend(seed_budget, TRY_STEPS - steps_left(budget))
    return STEP_LIMIT if is_spent(budget) else MADE, plain
