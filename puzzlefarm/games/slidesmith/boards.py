"""Boards and patterns as bit-sliced bitboards, for kernels.

A mask has one bit for each cell, in reading order. A colour is a number from 1 (A) to 6 (F), or 0 for a
blank, and a board is three masks, one for each binary digit. Sliding a row of tiles is then three shifts.

    cells    A B . F C
    ones     1 0 0 0 1
    twos     0 1 0 1 1
    fours    0 0 0 1 0
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.slidesmith.model import AREA, BLANK, COLOURS, SIDE
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first

Letters = NDArray[np.uint8]
"""Grids of 25 letters each (see grids.py), one after another."""

EVERY_CELL = (1 << AREA) - 1
TOP_ROW = (1 << SIDE) - 1
BOTTOM_ROW = TOP_ROW << AREA - SIDE
LEFT_COLUMN = EVERY_CELL // TOP_ROW
RIGHT_COLUMN = LEFT_COLUMN << SIDE - 1

_BLANK, _BEFORE_COLOURS = ord(BLANK), ord(COLOURS[0]) - 1


class Board(NamedTuple):
    """The three binary digits of every cell's colour."""

    ones: Mask
    twos: Mask
    fours: Mask


class Pattern(NamedTuple):
    tiles: Board
    """The pattern's tiles, moved to the top left corner of a board."""
    corners: Mask
    """The cells where that corner can go while the whole pattern stays on the board."""


def as_letters(grids: str) -> Letters:
    return np.frombuffer(grids.encode(), np.uint8)


@kernel
def with_tile(board: Board, place: int, colour: int) -> Board:
    """Return the board with a tile added at `place`, which must be blank."""
    return Board(
        board.ones | (colour & 1) << place,
        board.twos | (colour >> 1 & 1) << place,
        board.fours | (colour >> 2) << place,
    )


@kernel
def read_grid(letters: Letters, index: int) -> Board:
    board = Board(0, 0, 0)
    for place in range(AREA):
        letter = letters[index * AREA + place]
        board = with_tile(board, place, 0 if letter == _BLANK else letter - _BEFORE_COLOURS)
    return board


@kernel
def write_grid(letters: Letters, index: int, board: Board) -> None:
    for place in range(AREA):
        colour = (board.ones >> place & 1) + 2 * (board.twos >> place & 1) + 4 * (board.fours >> place & 1)
        letters[index * AREA + place] = colour + _BEFORE_COLOURS if colour else _BLANK


@kernel
def filled(board: Board) -> Mask:
    return board.ones | board.twos | board.fours


@kernel
def gap_of(board: Board) -> int:
    return first_of(EVERY_CELL ^ filled(board))


@kernel
def same(a: Board, b: Board) -> bool:
    return (a.ones ^ b.ones) | (a.twos ^ b.twos) | (a.fours ^ b.fours) == 0


@kernel
def around(cells: Mask) -> Mask:
    """Return the cells that share an edge with any of `cells`."""
    sideways = (cells & ~RIGHT_COLUMN) << 1 | (cells & ~LEFT_COLUMN) >> 1
    return (sideways | cells << SIDE | cells >> SIDE) & EVERY_CELL


@kernel
def line_between(gap: int, tap: int) -> Mask:
    """Return two cells of one row or column, and all the cells between them."""
    low, high = min(gap, tap), max(gap, tap)
    span = (2 << high) - (1 << low)
    return span if high - low < SIDE else span & LEFT_COLUMN << low


@kernel
def slide(board: Board, gap: int, tap: int) -> Board:
    """Return the board after a tap, which moves that tile and those in between one step towards the gap."""
    line = line_between(gap, tap)
    step = 1 if abs(tap - gap) < SIDE else SIDE
    forth, back = (step, 0) if tap < gap else (0, step)
    return Board(
        board.ones & ~line | (board.ones & line) << forth >> back,
        board.twos & ~line | (board.twos & line) << forth >> back,
        board.fours & ~line | (board.fours & line) << forth >> back,
    )


@kernel
def cut_out(board: Board, cells: Mask) -> Pattern:
    """Return the pattern that these cells of a board make. They must be connected, and not empty."""
    rows = columns = 0
    for line in range(SIDE):
        columns |= cells >> line * SIDE & TOP_ROW
        rows |= cells >> line & LEFT_COLUMN
    left, top = first_of(columns), first_of(rows)
    # A connected shape covers consecutive rows and columns, so adding 1 to their mask gives a power of two.
    width = first_of((columns >> left) + 1)
    corners = (TOP_ROW >> width - 1) * (LEFT_COLUMN >> first_of((rows >> top) * TOP_ROW + 1) - SIDE)
    corner = top + left
    tiles = Board(
        (board.ones & cells) >> corner, (board.twos & cells) >> corner, (board.fours & cells) >> corner
    )
    return Pattern(tiles, corners)


@kernel
def read_pattern(letters: Letters, index: int) -> Pattern:
    tiles = read_grid(letters, index)
    return cut_out(tiles, filled(tiles))


@kernel
def coloured_like(board: Board, tiles: Board, place: int) -> Mask:
    """Return the cells of `board` that have the colour which `tiles` has at `place`."""
    ones, twos, fours = -(tiles.ones >> place & 1), -(tiles.twos >> place & 1), -(tiles.fours >> place & 1)
    return EVERY_CELL & ~((board.ones ^ ones) | (board.twos ^ twos) | (board.fours ^ fours))


@kernel
def matches(board: Board, pattern: Pattern) -> bool:
    """Return whether the pattern appears anywhere on the board."""
    corners, cells = pattern.corners, filled(pattern.tiles)
    while cells:
        place = first_of(cells)
        corners &= coloured_like(board, pattern.tiles, place) >> place
        cells = less_first(cells)
    return corners != 0


@kernel
def nearly_matches(board: Board, pattern: Pattern, loose: Mask, steps: int) -> bool:
    """Return whether the pattern could match if each tile in `loose` could move `steps` steps freely."""
    corners, cells = pattern.corners, filled(pattern.tiles)
    while cells:
        place = first_of(cells)
        within_reach = coloured_like(board, pattern.tiles, place)
        for _ in range(steps):
            within_reach |= around(within_reach & loose)
        corners &= within_reach >> place
        cells = less_first(cells)
    return corners != 0
