"""Converts between cells and places. A place is a square's index in reading order, stored in one byte."""

from collections.abc import Iterable
from functools import cache

from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.walls import Wall

_cells = cache(all_cells)


def places_of(cells: Iterable[Cell], width: int) -> bytes:
    return bytes([row * width + column for row, column in cells])


def cells_at(places: bytes, height: int, width: int) -> tuple[Cell, ...]:
    cells = _cells(height, width)
    return tuple([cells[place] for place in places])


def walls_at(places: bytes, height: int, width: int) -> tuple[Wall, ...]:
    """Return the walls given by consecutive pairs of places."""
    cells = cells_at(places, height, width)
    return tuple(zip(cells[::2], cells[1::2], strict=True))
