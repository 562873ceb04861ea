"""Tests a claimed solution against the rules, in plain Python."""

from puzzlefarm.games.ships.model import PIECE, UNKNOWN, WATER, Puzzle, Solution
from puzzlefarm.games.ships.pieces import shapes_of
from puzzlefarm.kit.cells import all_cells, beside
from puzzlefarm.kit.connectivity import pieces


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
