"""Tiles as numbers, and sets of tiles as the bits of an integer.

A tile has the same number on every board, as if each lay in the corner of the largest.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil

from puzzlefarm.games.seiche.model import LONGEST_RADIUS, LONGEST_SIDE, WATER, Puzzle, Ripple, exactly
from puzzlefarm.kit.cells import Cell, all_cells, steps_between
from puzzlefarm.kit.rows import Rows

CELLS = all_cells(LONGEST_SIDE, LONGEST_SIDE)
"""The cell of each tile."""

_BIT = {cell: 1 << tile for tile, cell in enumerate(CELLS)}


def tiles_of(cells: Iterable[Cell]) -> int:
    tiles = 0
    for cell in cells:
        tiles |= _BIT[cell]
    return tiles


def cells_of(tiles: int) -> tuple[Cell, ...]:
    """In reading order."""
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
    """For each radius, the tiles whose ring has at least `share` of its tiles in the rectangle."""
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
    """The first ripple with less than `share` of its ring in the rectangle."""
    sites = ripple_sites(pond.height, pond.width, share)
    for row, column, radius in pond.ripples:
        if not sites[radius] & _BIT[row, column]:
            return row, column, radius
    return None
