"""Boards that are one board, moved or with its regions renamed."""

from collections.abc import Iterator

from puzzlefarm.games.stars.model import Puzzle, Solution, renamed
from puzzlefarm.kit.motions import SQUARE_MOTIONS


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(regions=motion.of_rows(puzzle.regions)) for motion in SQUARE_MOTIONS)


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    return min(renamed("".join(motion.of_rows(puzzle.regions))) for motion in SQUARE_MOTIONS).encode()
