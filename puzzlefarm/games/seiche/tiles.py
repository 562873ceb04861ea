"""Tiles as numbers, and sets of tiles as the bits of an integer.

A tile has the same number on every board, as if the board lay in the top left corner of the largest one. The
tiles of a board that is four wide are:

     0  1  2  3
    11 12 13 14      tile = 11 × row + column
    22 23 24 25
    33 34 35 36
"""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil

from puzzlefarm.games.seiche.model import LONGEST_RADIUS, LONGEST_SIDE, WATER, Puzzle, Ripple, exactly
from puzzlefarm.kit.cells import Cell, all_cells, steps_between
from puzzlefarm.kit.rows import Rows

CELLS = all_cells(LONGEST_SIDE, LONGEST_SIDE)
"""The (row, column) of each tile."""

_BIT = {cell: 1 << tile for tile, cell in enumerate(CELLS)}


def tiles_of(cells: Iterable[Cell]) -> int:
    tiles = 0
    for cell in cells:
        tiles |= _BIT[cell]
    return tiles


def cells_of(tiles: int) -> tuple[Cell, ...]:
    """Return the cells of a set of tiles, in reading order."""
    cells = []
    while tiles:
        last = tiles.bit_length() - 1
        cells.append(CELLS[last])
        tiles ^= 1 << last
    return tuple(cells[::-1])


@lru_cache(maxsize=256)
def water_tiles(water: Rows) -> int:
    cells = all_cells(len(water), len(water[0]))
    return tiles_of((row, column) for row, column in cells if water[row][column] == WATER)


@lru_cache(maxsize=256)
def ripple_sites(height: int, width: int, share: float) -> tuple[int, ...]:
    """Return, for each radius, the tiles whose ring has at least `share` of its tiles in the rectangle."""
    fewest = [ceil(exactly(share) * 4 * radius) for radius in range(LONGEST_RADIUS + 1)]
    sites = [0] * len(fewest)
    cells = all_cells(height, width)
    for row, column in cells:
        distances = [steps_between((row, column), other) for other in cells]
        for radius in range(1, len(fewest)):
            if distances.count(radius) >= fewest[radius]:
                sites[radius] |= _BIT[row, column]
    return tuple(sites)


def clipped_ripple(pond: Puzzle, share: float) -> Ripple | None:
    """Return the first ripple with less than `share` of its ring in the rectangle, or None."""
    sites = ripple_sites(pond.height, pond.width, share)
    for row, column, radius in pond.ripples:
        if not sites[radius] & _BIT[row, column]:
            return row, column, radius
    return None
