"""Finds a board's canonical form: the lexicographically least of its twins, by numbers and then by walls.

That twin is the one that is counted and graded, and it gives the duplicate key.
"""

from functools import cache
from itertools import chain
from typing import NamedTuple

from puzzlefarm.games.trail.model import Puzzle
from puzzlefarm.games.trail.places import places_of
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.motions import motions_of

FORWARDS, BACKWARDS = 1, -1

_Tables = tuple[bytes, bytes]
"""A motion and its inverse, as tables for `bytes.translate`."""


class Twin(NamedTuple):
    """A twin's numbers and walls as places, with what is needed to map its paths back to the board."""

    numbers: bytes
    walls: bytes
    back: bytes
    """The board's place for each of the twin's places."""
    order: int

    def on_the_board(self, path: bytes) -> bytes:
        """Convert a path of the twin to the same path on the original board."""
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
    """Return the walls after the motion `there`, as sorted pairs of places."""
    width = puzzle.width
    sides = [(there[a * width + b], there[c * width + d]) for (a, b), (c, d) in puzzle.walls]
    return bytes(chain(*sorted([(one, other) if one < other else (other, one) for one, other in sides])))


@cache
def _earliest(height: int, width: int) -> list[list[_Tables]]:
    """Return, for each place, the motions that move it to the lowest place.

    The least twin uses one of these for its first number, so the other motions need not be tried.
    """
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
