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

_Tables = tuple[bytes, bytes]
"""For `bytes.translate`: a motion, and its inverse."""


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
    numbers = places_of(puzzle.numbers, width)
    for there, _ in _tables(height, width):
        walls = walls_at(_moved_walls(puzzle, there), height, width)
        for order in _FORWARDS, _BACKWARDS:
            cells = cells_at(numbers.translate(there)[::order], height, width)
            yield Puzzle(height=height, width=width, numbers=cells, walls=walls)


def least_twin(puzzle: Puzzle) -> Twin:
    numbers, earliest = places_of(puzzle.numbers, puzzle.width), _earliest(puzzle.height, puzzle.width)
    numberings = [
        (numbers.translate(there)[::order], there, back, order)
        for order, start in ((_FORWARDS, numbers[0]), (_BACKWARDS, numbers[-1]))
        for there, back in earliest[start]
    ]
    least = min(numberings)[0]
    return min(
        [
            Twin(moved, _moved_walls(puzzle, there), back, order)
            for moved, there, back, order in numberings
            if moved == least
        ]
    )


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    twin = least_twin(puzzle)
    return bytes([puzzle.height, puzzle.width, len(twin.numbers) - 1]) + twin.numbers + twin.walls


def _moved_walls(puzzle: Puzzle, there: bytes) -> bytes:
    width = puzzle.width
    sides = [(there[a * width + b], there[c * width + d]) for (a, b), (c, d) in puzzle.walls]
    return bytes(chain(*sorted([(one, other) if one < other else (other, one) for one, other in sides])))


@cache
def _earliest(height: int, width: int) -> list[list[_Tables]]:
    """For each place, the motions that bring it earliest. The least twin starts so, and few motions do."""
    tables = _tables(height, width)
    firsts = [min(there[place] for there, _ in tables) for place in range(height * width)]
    return [[pair for pair in tables if pair[0][place] == first] for place, first in enumerate(firsts)]


@cache
def _tables(height: int, width: int) -> list[_Tables]:
    cells, unmoved = all_cells(height, width), bytes(range(height * width))
    images = (
        places_of((motion.of_cell(cell, height, width) for cell in cells), width)
        for motion in motions_of(height, width)
    )
    return [(bytes.maketrans(unmoved, image), bytes.maketrans(image, unmoved)) for image in images]
