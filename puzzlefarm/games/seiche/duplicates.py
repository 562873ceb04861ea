"""Recognises ponds that are the same apart from a reflection or a half turn."""

from collections.abc import Iterator
from functools import cache

from puzzlefarm.games.seiche.model import Puzzle, Solution
from puzzlefarm.games.seiche.tiles import tiles_of
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS


def twins(pond: Puzzle) -> Iterator[Puzzle]:
    """Yield the pond under each of a rectangle's four motions."""
    for motion in RECTANGLE_MOTIONS:
        ripples = tuple(
            (*motion.of_cell((row, column), pond.height, pond.width), radius)
            for row, column, radius in pond.ripples
        )
        yield Puzzle(water=motion.of_rows(pond.water), fish=pond.fish, ripples=ripples)


def duplicate_key(pond: Puzzle, solution: Solution) -> bytes:
    """Return the pond's size and the least image of its fish. Ripples and bank do not tell ponds apart."""
    height, width = len(pond.water), len(pond.water[0])
    images = sum(map(_moved_tiles(height, width).__getitem__, solution.fish)).to_bytes(64, "big")
    return bytes((height, width)) + min(images[:16], images[16:32], images[32:48], images[48:])[::-1]


@cache
def _moved_tiles(height: int, width: int) -> dict[Cell, int]:
    """Map each cell to its images under the four motions, packed as four sets of tiles of 16 bytes each.

    Summing the entries of the fish then moves all of them under every motion at once.
    """
    return {
        cell: sum(
            tiles_of([motion.of_cell(cell, height, width)]) << 128 * place
            for place, motion in enumerate(RECTANGLE_MOTIONS)
        )
        for cell in all_cells(height, width)
    }
