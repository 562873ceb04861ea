"""Ponds that are one pond, mirrored or turned half round."""

from collections.abc import Iterator
from functools import cache

from puzzlefarm.games.seiche.model import Puzzle, Solution
from puzzlefarm.games.seiche.tiles import tiles_of
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS


def twins(pond: Puzzle) -> Iterator[Puzzle]:
    for motion in RECTANGLE_MOTIONS:
        ripples = tuple(
            (*motion.of_cell((row, column), pond.height, pond.width), radius)
            for row, column, radius in pond.ripples
        )
        yield Puzzle(water=motion.of_rows(pond.water), fish=pond.fish, ripples=ripples)


def duplicate_key(pond: Puzzle, solution: Solution) -> bytes:
    """The size and the fish. Neither the ripples nor the bank make a pond another."""
    height, width = pond.height, pond.width
    least = min([sum(map(bits.__getitem__, solution.fish)) for bits in _moved_tiles(height, width)])
    return bytes((height, width)) + least.to_bytes(16, "little")


@cache
def _moved_tiles(height: int, width: int) -> tuple[dict[Cell, int], ...]:
    """For each motion, the bit of the tile where each cell lands."""
    return tuple(
        {cell: tiles_of([motion.of_cell(cell, height, width)]) for cell in all_cells(height, width)}
        for motion in RECTANGLE_MOTIONS
    )
