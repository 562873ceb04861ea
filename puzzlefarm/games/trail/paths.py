"""Draws a random Hamiltonian path, which visits every square, with the backbite Markov chain."""

from puzzlefarm.games.trail.links import stride_of
from puzzlefarm.games.trail.model import MOST_PLACES
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_MOVES = 4
"""The number of moves is this × the board's area × its longer side."""


@kernel
def draw_path(height: int, width: int, exits: Slots[int], path: Slots[int], draws: Draws) -> None:
    """Write a random path to `path`. It starts as a snake, and backbite moves, which are unbiased, mix it.

    In a move, an end links to a neighbour, and the old link that would close a loop is removed:

          a─b               a─b
            │    becomes    │ │    when a steps down to d, and c is the new end.
        e─d─c             e─d c
    """
    places, index_of = height * width, slots(MOST_PLACES, width)
    for index in range(places):
        row, column = divmod(index, width)
        path[index] = row * width + (width - 1 - column if row % 2 else column)
        index_of[path[index]] = index
    for _ in range(_MOVES * places * max(height, width)):
        at_start, way = divmod(below(draws, 8), 4)
        end = path[0 if at_start else places - 1]
        if exits[end] >> way & 1:
            bitten = index_of[end + stride_of(way, width)]
            low, high = (0, bitten - 1) if at_start else (bitten + 1, places - 1)
            while low < high:
                path[low], path[high] = path[high], path[low]
                index_of[path[low]], index_of[path[high]] = low, high
                low, high = low + 1, high - 1
