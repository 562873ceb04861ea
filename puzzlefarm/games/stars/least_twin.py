"""Finds a board's canonical form: the lexicographically least of its twins.

Each motion is tried, with the regions renamed in order of first appearance.
"""

from puzzlefarm.games.stars.boards import FIRST_NAME, Board, Bytes, add_to_region, blank_board, every_square
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, no_squares, places, square_at

_MOTIONS = 8
_TRANSPOSES, _FLIPS_ROWS, _FLIPS_COLUMNS = 1, 2, 4
"""The bits of a motion's number."""
_UNNAMED = -1


@inlined
def least_board(side: int, stars: int, letters: Bytes) -> tuple[Board, int]:
    """Return the least twin of the board that `packed` describes, and the twin's motion."""
    board, twin = blank_board(side, stars), slots(MOST_PLACES, side)
    motion = _least_twin(side, letters, twin)
    for place in places(every_square(board)):
        add_to_region(board, square_at(place), twin[place])
    return board, motion


@kernel
def moved_back(side: int, motion: int, squares: Squares) -> Squares:
    """Return the squares of the puzzle that a motion brings to these squares of its twin."""
    sources = no_squares()
    for place in places(squares):
        row, column = _source_of(side, motion, place // STRIDE, place % STRIDE)
        sources |= square_at(row * STRIDE + column)
    return sources


@kernel
def _source_of(side: int, motion: int, row: int, column: int) -> tuple[int, int]:
    """Return the cell of the puzzle that a motion brings to this cell of its twin."""
    if motion & _TRANSPOSES:
        row, column = column, row
    return (
        side - 1 - row if motion & _FLIPS_ROWS else row,
        side - 1 - column if motion & _FLIPS_COLUMNS else column,
    )


@kernel
def _least_twin(side: int, letters: Bytes, least: Slots[int]) -> int:
    """Write the region of each of the least twin's places to `least`, and return the twin's motion."""
    best, renamed = 0, slots(LONGEST_SIDE, side)
    for motion in range(_MOTIONS):
        for name in range(side):
            renamed[name] = _UNNAMED
        named, is_less = 0, motion == 0
        for index in range(side * side):
            row, column = index // side, index % side
            place = row * STRIDE + column
            row, column = _source_of(side, motion, row, column)
            name = letters[row * side + column] - FIRST_NAME
            if renamed[name] == _UNNAMED:
                renamed[name], named = named, named + 1
            if is_less or renamed[name] < least[place]:
                is_less, least[place] = True, renamed[name]
            elif renamed[name] > least[place]:
                break
        if is_less:
            best = motion
    return best
