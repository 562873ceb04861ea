"""Works out the shape of each ship piece on a filled grid, in plain Python."""

from puzzlefarm.games.ships.model import BOTTOM_END, LEFT_END, MIDDLE, PIECE, RIGHT_END, SINGLE, TOP_END
from puzzlefarm.kit.cells import Cell, all_cells, beside
from puzzlefarm.kit.rows import Rows

_SHAPES = {
    (False, False, False, False): SINGLE,
    (True, False, False, False): BOTTOM_END,
    (False, True, False, False): RIGHT_END,
    (False, False, True, False): LEFT_END,
    (False, False, False, True): TOP_END,
}
"""The key says whether there is a piece above, to the left, to the right and below."""


def shapes_of(grid: Rows) -> dict[Cell, str]:
    """Return the symbol of each piece, in reading order."""
    cells = [
        (row, column) for row, column in all_cells(len(grid), len(grid[0])) if grid[row][column] == PIECE
    ]
    taken = set(cells)
    joins = (
        (up in taken, left in taken, right in taken, down in taken)
        for up, left, right, down in map(beside, cells)
    )
    return {cell: _SHAPES.get(joined, MIDDLE) for cell, joined in zip(cells, joins, strict=True)}
