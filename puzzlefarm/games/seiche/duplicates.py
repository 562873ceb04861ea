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
    height, width = len(pond.water), len(pond.water[0])
    images = sum(map(_moved_tiles(height, width).__getitem__, solution.fish)).to_bytes(64, "big")
    return bytes((height, width)) + min(images[:16], images[16:32], images[32:48], images[48:])[::-1]


@cache
def _moved_tiles(height: int, width: int) -> dict[Cell, int]:
    """The bit of the tile where each cell lands, in 16 bytes for each of the four motions."""
    return {
        cell: sum(
            tiles_of([motion.of_cell(cell, height, width)]) << 128 * place
            for place, motion in enumerate(RECTANGLE_MOTIONS)
        )
        for cell in all_cells(height, width)
    }
