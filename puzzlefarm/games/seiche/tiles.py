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

NARROW_SIDE = 8
"""The generator numbers a board of up to 8×8 in rows of 8 instead, so that its sets are narrow."""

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


def renumbered(tiles: int, side: int) -> int:
    """Return the set with its tiles numbered in rows of `side`, without those that do not fit."""
    return sum(1 << side * row + column for row, column in cells_of(tiles) if max(row, column) < side)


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
    allowed = _unclipped(len(pond.water), len(pond.water[0]), share)
    return None if allowed.issuperset(pond.ripples) else min(set(pond.ripples) - allowed)


@lru_cache(maxsize=256)
def _unclipped(height: int, width: int, share: float) -> frozenset[Ripple]:
    sites = enumerate(ripple_sites(height, width, share))
    return frozenset((row, column, radius) for radius, tiles in sites for row, column in cells_of(tiles))
