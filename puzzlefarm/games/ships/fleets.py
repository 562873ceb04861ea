"""The ships on a filled grid, in plain Python: their shapes, and whether they solve a puzzle."""

from puzzlefarm.games.ships.model import (
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    UNKNOWN,
    WATER,
    Puzzle,
    Solution,
)
from puzzlefarm.kit.cells import Cell, all_cells, beside
from puzzlefarm.kit.connectivity import pieces
from puzzlefarm.kit.rows import Rows

_SHAPES = {
    (False, False, False, False): SINGLE,
    (True, False, False, False): BOTTOM_END,
    (False, True, False, False): RIGHT_END,
    (False, False, True, False): LEFT_END,
    (False, False, False, True): TOP_END,
}
"""By whether there is a piece above, to the left, to the right and below."""


def shapes_of(grid: Rows) -> dict[Cell, str]:
    """The symbol of each piece, in reading order."""
    cells = [
        (row, column) for row, column in all_cells(len(grid), len(grid[0])) if grid[row][column] == PIECE
    ]
    taken = set(cells)
    joins = (
        (up in taken, left in taken, right in taken, down in taken)
        for up, left, right, down in map(beside, cells)
    )
    return {cell: _SHAPES.get(joined, MIDDLE) for cell, joined in zip(cells, joins, strict=True)}


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    grid = solution.grid
    rows = tuple(row.count(PIECE) for row in grid)
    cols = tuple(column.count(PIECE) for column in zip(*grid, strict=True))
    if (rows, cols) != (puzzle.rows, puzzle.cols):
        return False
    shapes = shapes_of(grid)
    # A bent ship has two pieces that meet at a corner, just as two ships that touch do.
    return (
        not any((row + 1, column + aside) in shapes for row, column in shapes for aside in (-1, 1))
        and tuple(sorted(map(len, pieces(shapes, beside)), reverse=True)) == puzzle.fleet
        and all(
            puzzle.given[row][column] in (UNKNOWN, grid[row][column], shapes.get((row, column), WATER))
            for row, column in all_cells(puzzle.height, puzzle.width)
        )
    )
