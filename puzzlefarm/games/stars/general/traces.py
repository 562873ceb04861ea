"""Runs the solver and records its deductions, for grades, features and steps.

On the way to a star or a contradiction, each deduction is left out in turn and the others are replayed. It
stays out if they still get there.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.stars.boards import Board, Bytes, board_of, packed
from puzzlefarm.games.stars.general.marks import Deduction, Marks, after, crossing_out, is_news, plain
from puzzlefarm.games.stars.general.solver import Choice, next_step, repeat
from puzzlefarm.games.stars.grades import BLOCKING_SQUARE
from puzzlefarm.games.stars.model import MOST_PLACES, Position, Puzzle
from puzzlefarm.games.stars.units import Cells, open_squares
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, crossing, no_squares, places, row_of, size, square_at

TO_THE_END, TO_A_STAR, TO_A_CONTRADICTION = range(3)
_MOST_DEDUCTIONS = MOST_PLACES + 1

Lanes = NDArray[np.uint16]
"""Sets of squares as the kernels hold them: a mask of columns for each of 16 rows."""


@dataclass(frozen=True, slots=True)
class Traced:
    """One deduction. `marks.Deduction` and `solver.Choice` describe its fields."""

    technique: int
    units: tuple[int, ...]
    others: tuple[int, ...]
    limit: int
    moves: int
    open_before: int
    broken: bool
    starred: Cells
    crossed: Cells
    focus: Cells


def trace(puzzle: Puzzle, position: Position, goal: int) -> list[Traced]:
    """Return the deductions from a position to a goal. If the solver gets stuck first, return all it made."""
    given = np.zeros((2, STRIDE), np.uint16)
    for lanes, cells in zip(given, (position.stars, open_squares(puzzle, position)), strict=True):
        for row, column in cells:
            lanes[row] |= 1 << column
    numbers = np.empty((_MOST_DEDUCTIONS, 7), np.int64)
    squares = np.empty((_MOST_DEDUCTIONS, 3, STRIDE), np.uint16)
    count = _trace(puzzle.side, puzzle.stars, packed(puzzle), given, goal, numbers, squares)
    return [
        Traced(
            technique,
            _members(units),
            _members(others),
            limit,
            moves,
            open_,
            bool(broken),
            *map(_cells, sets),
        )
        for (technique, units, others, limit, moves, open_, broken), sets in zip(
            numbers[:count].tolist(), squares, strict=False
        )
    ]


def _members(mask: Mask) -> tuple[int, ...]:
    members = []
    while mask:
        members.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(members)


def _cells(lanes: Lanes) -> Cells:
    return frozenset(divmod(place, STRIDE) for place in _members(int.from_bytes(lanes.tobytes(), "little")))


class _Path(NamedTuple):
    """Some deductions in order, and the squares that each may cross out. One that is left out has none."""

    choices: Slots[Choice]
    allowed: Slots[Squares]
    length: int


@entry_kernel
def _trace(
    side: int, stars: int, letters: Bytes, given: Lanes, goal: int, numbers: NDArray[np.int64], squares: Lanes
) -> int:
    """Write a row of `numbers` and of `squares` for each deduction, and return how many there are."""
    board, start = board_of(side, stars, letters), Marks(_read(given, 0), _read(given, 1))
    marks, choice = start, next_step(board, start)
    choices, allowed, length = slots(_MOST_DEDUCTIONS, choice), slots(_MOST_DEDUCTIONS, start.open_), 0
    while is_news(choice.deduction.outcome):
        outcome = choice.deduction.outcome
        choices[length], allowed[length], length = choice, start.open_ | start.stars, length + 1
        marks = after(board, marks, outcome)
        if outcome.broken or (goal == TO_A_STAR and outcome.starred):
            _prune(board, start, _Path(choices, allowed, length), outcome.starred)
            break
        choice = next_step(board, marks)
    marks, count = start, 0
    for index in range(length):
        choice = choices[index]
        found = choice.deduction if goal == TO_THE_END else _replayed(board, marks, choice, allowed[index])
        if is_news(found.outcome):
            _write(choice, found, size(marks.open_), numbers[count], squares[count])
            marks, count = after(board, marks, found.outcome), count + 1
            if found.outcome.broken:
                break
    return count


@kernel
def _write(choice: Choice, found: Deduction, open_: int, numbers: NDArray[np.int64], squares: Lanes) -> None:
    """Write a deduction in the order of the fields of `Traced`."""
    values = choice.technique, choice.units, found.others, found.limit, choice.moves, open_
    for index, value in enumerate(values):
        numbers[index] = value
    numbers[len(values)] = found.outcome.broken
    for index, some in enumerate((found.outcome.starred, found.outcome.crossed, found.focus)):
        for row in range(STRIDE):
            squares[index, row] = row_of(some, row)


@kernel
def _read(given: Lanes, index: int) -> Squares:
    squares = no_squares()
    for row in range(STRIDE):
        squares |= crossing(1 << row, np.int64(given[index, row]))  # type: ignore[arg-type]
    return squares


@kernel
def _prune(board: Board, start: Marks, path: _Path, stars: Squares) -> None:
    """Leave out what is not needed for these stars, or if there are none, for a contradiction."""
    for index in range(path.length - 1, -1, -1):
        if not _can_spare(board, start, path, stars, index, path.allowed[index]):
            choice = path.choices[index]
            # Each blocking square is a step of its own.
            if choice.technique == BLOCKING_SQUARE:
                path.allowed[index] = choice.deduction.outcome.crossed
                for place in places(choice.deduction.outcome.crossed):
                    _can_spare(board, start, path, stars, index, square_at(place))


@kernel
def _can_spare(board: Board, start: Marks, path: _Path, stars: Squares, index: int, squares: Squares) -> bool:
    """Take some squares from a deduction, and put them back unless the path still reaches its goal."""
    path.allowed[index] ^= squares
    marks = start
    for turn in range(path.length):
        outcome = _replayed(board, marks, path.choices[turn], path.allowed[turn]).outcome
        marks = after(board, marks, outcome)
        if outcome.broken or (stars and not stars & ~marks.stars):
            return True
    path.allowed[index] ^= squares
    return False


@kernel
def _replayed(board: Board, marks: Marks, choice: Choice, allowed: Squares) -> Deduction:
    if not allowed:
        return plain(crossing_out(allowed), 0)
    found = repeat(board, marks, choice)
    if choice.technique == BLOCKING_SQUARE:
        return plain(crossing_out(found.outcome.crossed & allowed), 0)
    return found
