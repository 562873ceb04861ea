"""The twin of a board that stands for them all: it is the one that is counted, graded and keyed."""

from functools import cache
from itertools import chain
from typing import NamedTuple

from puzzlefarm.games.trail.model import Puzzle
from puzzlefarm.games.trail.places import places_of
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.motions import motions_of

FORWARDS, BACKWARDS = 1, -1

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


def least_twin(puzzle: Puzzle) -> Twin:
    numbers, earliest = places_of(puzzle.numbers, puzzle.width), _earliest(puzzle.height, puzzle.width)
    numberings = [
        (numbers.translate(there)[::order], there, back, order)
        for order, start in ((FORWARDS, numbers[0]), (BACKWARDS, numbers[-1]))
        for there, back in earliest[start]
    ]
    least = min(numberings)[0]
    return min(
        [
            Twin(moved, moved_walls(puzzle, there), back, order)
            for moved, there, back, order in numberings
            if moved == least
        ]
    )


def moved_walls(puzzle: Puzzle, there: bytes) -> bytes:
    width = puzzle.width
    sides = [(there[a * width + b], there[c * width + d]) for (a, b), (c, d) in puzzle.walls]
    return bytes(chain(*sorted([(one, other) if one < other else (other, one) for one, other in sides])))


@cache
def _earliest(height: int, width: int) -> list[list[_Tables]]:
    """For each place, the motions that bring it earliest. The least twin starts so, and few motions do."""
    tables = motion_tables(height, width)
    firsts = [min(there[place] for there, _ in tables) for place in range(height * width)]
    return [[pair for pair in tables if pair[0][place] == first] for place, first in enumerate(firsts)]


@cache
def motion_tables(height: int, width: int) -> list[_Tables]:
    cells, unmoved = all_cells(height, width), bytes(range(height * width))
    images = (
        places_of((motion.of_cell(cell, height, width) for cell in cells), width)
        for motion in motions_of(height, width)
    )
    return [(bytes.maketrans(unmoved, image), bytes.maketrans(image, unmoved)) for image in images]
