"""A board's units, and a position's open squares and moves. Units have the numbers of `boards.py`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from puzzlefarm.games.stars.model import NAMES, Position, Puzzle
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.hints import check_position
from puzzlefarm.steps import Move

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


def full_units(puzzle: Puzzle, stars: Iterable[Cell]) -> list[int]:
    counts = Counter(unit for star in stars for unit in units_at(puzzle, star))
    return [unit for unit, count in counts.items() if count >= puzzle.stars]


def closed_by(puzzle: Puzzle, stars: Sequence[Cell]) -> Cells:
    """Return the squares where no other star can be, including the stars' own."""
    return squares_of(puzzle, *full_units(puzzle, stars)).union(*map(touching, stars))


def open_squares(puzzle: Puzzle, position: Position) -> Cells:
    """Return the squares that may still get a star. Raises `BadInput` if a mark is off the board."""
    check_position(position.stars + position.empty, puzzle.side, puzzle.side)
    every = frozenset(all_cells(puzzle.side, puzzle.side))
    return every.difference(position.empty, closed_by(puzzle, position.stars))


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    """A move replaces any mark that its square has."""
    is_star = dict.fromkeys(position.stars, True) | dict.fromkeys(position.empty, False)
    is_star |= {move.cell: move.kind == "place" for move in moves}
    return Position(
        stars=tuple(cell for cell in is_star if is_star[cell]),
        empty=tuple(cell for cell in is_star if not is_star[cell]),
    )
