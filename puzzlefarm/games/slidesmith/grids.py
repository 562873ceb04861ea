"""Boards, patterns and walls in the flat forms that kernels and the referee take.

A grid is a string of 25 letters in reading order. A pattern's grid has the pattern in its top left corner. A
set of walls is one integer:

    bits 0 to 24     a wall on the east side of that cell
    bits 25 to 49    a wall on the south side of cell (bit - 25)
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import itemgetter

from puzzlefarm.games.slidesmith.model import AREA, AS_SHAPE, BLANK, CELLS, PATTERN_CACHE_SIZE, SIDE
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows
from puzzlefarm.kit.walls import Wall

_Reader = Callable[[str], object]

WALLS: tuple[Wall, ...] = tuple(
    (cell, other)
    for down, right in ((0, 1), (1, 0))
    for cell in CELLS
    for other in [(cell[0] + down, cell[1] + right)]
)
"""The wall for each bit. Some entries lie on the rim, and are never used."""
_WALL_BIT = {wall: 1 << bit for bit, wall in enumerate(WALLS)}


def wall_bits(walls: Iterable[Wall]) -> int:
    return sum(map(_WALL_BIT.__getitem__, walls))


def walls_of(bits: int) -> tuple[Wall, ...]:
    walls = []
    while bits:
        bit = bits.bit_length() - 1
        walls.append(WALLS[bit])
        bits ^= 1 << bit
    return tuple(walls)


as_rows: Callable[[str], Rows] = itemgetter(*(slice(start, start + SIDE) for start in range(0, AREA, SIDE)))


@lru_cache(maxsize=PATTERN_CACHE_SIZE)
def grid_of(pattern: Rows) -> str:
    return "".join([row.ljust(SIDE, BLANK) for row in pattern]).ljust(AREA, BLANK)


def slid_by(gap: Cell, tap: Cell) -> list[Cell]:
    """Return the cells whose tiles a tap slides, from the gap outwards. A tap out of line has none."""
    down, right = tap[0] - gap[0], tap[1] - gap[1]
    count = 0 if down and right else abs(down + right)
    return [(gap[0] + down * step // count, gap[1] + right * step // count) for step in range(1, count + 1)]


def shows(board: str, pattern: Rows) -> bool:
    """Return whether the pattern matches anywhere on the board."""
    letters, readers = _letters_and_readers(pattern)
    return letters in [read(board) for read in readers]


@lru_cache(maxsize=PATTERN_CACHE_SIZE)
def _letters_and_readers(pattern: Rows) -> tuple[object, list[_Reader]]:
    """Return the pattern's letters, and a reader for each place where the pattern could lie."""
    grid = grid_of(pattern)
    readers = _readers(grid.translate(AS_SHAPE), len(pattern), len(pattern[0]))
    return readers[0](grid), readers


@lru_cache(maxsize=1024)
def _readers(shape: str, height: int, width: int) -> list[_Reader]:
    """Return, for each placement of the shape on the board, a function that reads the letters under it."""
    places = [place for place, letter in enumerate(shape) if letter != BLANK]
    return [
        itemgetter(*(place + row * SIDE + column for place in places))
        for row in range(SIDE - height + 1)
        for column in range(SIDE - width + 1)
    ]
