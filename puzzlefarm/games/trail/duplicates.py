"""Boards that are one board, moved or numbered backwards."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from puzzlefarm.games.trail.model import Puzzle, Solution
from puzzlefarm.games.trail.places import cells_at, places_of, walls_at
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.motions import motions_of

_FORWARDS, _BACKWARDS = 1, -1


class Twin(NamedTuple):
    """A board's twin, in places, and the way back from it."""

    numbers: bytes
    walls: bytes
    back: bytes
    """For each of its places, the board's."""
    order: int

    def on_the_board(self, path: bytes) -> bytes:
        return path.translate(self.back)[:: self.order]


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    height, width = puzzle.height, puzzle.width
    for numbers, there, _, _ in _numberings(puzzle):
        walls = walls_at(_moved_walls(puzzle, there), height, width)
        yield Puzzle(height=height, width=width, numbers=cells_at(numbers, height, width), walls=walls)


def least_twin(puzzle: Puzzle) -> Twin:
    numberings = _numberings(puzzle)
    least = min(numberings)[0]
    return min(
        Twin(numbers, _moved_walls(puzzle, there), back, order)
        for numbers, there, back, order in numberings
        if numbers == least
    )


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    twin = least_twin(puzzle)
    return bytes([puzzle.height, puzzle.width, len(twin.numbers) - 1]) + twin.numbers + twin.walls


def _numberings(puzzle: Puzzle) -> list[tuple[bytes, bytes, bytes, int]]:
    """The numbers of each twin, with the tables of its motion and its order."""
    numbers = places_of(puzzle.numbers, puzzle.width)
    return [
        (numbers.translate(there)[::order], there, back, order)
        for there, back in _tables(puzzle.height, puzzle.width)
        for order in (_FORWARDS, _BACKWARDS)
    ]


def _moved_walls(puzzle: Puzzle, there: bytes) -> bytes:
    sides = places_of(chain(*puzzle.walls), puzzle.width).translate(there)
    return bytes(chain(*sorted(map(sorted, zip(sides[::2], sides[1::2], strict=True)))))


@cache
def _tables(height: int, width: int) -> list[tuple[bytes, bytes]]:
    """For `bytes.translate`: each motion, and its inverse."""
    cells, unmoved = all_cells(height, width), bytes(range(height * width))
    images = (
        places_of((motion.of_cell(cell, height, width) for cell in cells), width)
        for motion in motions_of(height, width)
    )
    return [(bytes.maketrans(unmoved, image), bytes.maketrans(image, unmoved)) for image in images]
