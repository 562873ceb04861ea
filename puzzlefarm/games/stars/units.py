"""A board's units and a position's open squares, in plain Python. Units have the numbers of `boards.py`."""

from functools import lru_cache

from puzzlefarm.games.stars.model import NAMES, Position, Puzzle
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.hints import check_position

Cells = frozenset[Cell]

KINDS = ("row", "column", "region")


def kind_of(puzzle: Puzzle, unit: int) -> str:
    return KINDS[unit // puzzle.side]


def units_at(puzzle: Puzzle, cell: Cell) -> tuple[int, int, int]:
    row, column = cell
    return row, puzzle.side + column, 2 * puzzle.side + NAMES.index(puzzle.regions[row][column])


def squares_of(puzzle: Puzzle, *units: int) -> Cells:
    every = _squares_by_unit(puzzle)
    return frozenset(cell for unit in units for cell in every[unit])


@lru_cache(maxsize=8)
def _squares_by_unit(puzzle: Puzzle) -> list[list[Cell]]:
    squares: list[list[Cell]] = [[] for _ in range(len(KINDS) * puzzle.side)]
    for cell in all_cells(puzzle.side, puzzle.side):
        for unit in units_at(puzzle, cell):
            squares[unit].append(cell)
    return squares


def touching(cell: Cell) -> Cells:
    """Return a square and the eight round it, even those that are off the board."""
    return frozenset((cell[0] + down, cell[1] + across) for down in (-1, 0, 1) for across in (-1, 0, 1))


def closed_by(puzzle: Puzzle, star: Cell) -> Cells:
    """Return the squares where no other star can be, including the star's own."""
    return touching(star) | squares_of(puzzle, *units_at(puzzle, star))


def open_squares(puzzle: Puzzle, position: Position) -> Cells:
    """Return the squares that may still get a star. Raises `BadInput` if a mark is off the board."""
    check_position(position.stars + position.empty, puzzle.side, puzzle.side)
    every = frozenset(all_cells(puzzle.side, puzzle.side))
    return every.difference(position.empty, *(closed_by(puzzle, star) for star in position.stars))
