"""Puzzles that are one puzzle, turned or mirrored."""

from collections.abc import Iterator

from puzzlefarm.games.bridges.model import Puzzle, Solution
from puzzlefarm.kit.motions import motions_of
from puzzlefarm.kit.rows import Rows


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(grid=grid) for grid in _moved_grids(puzzle))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    return "/".join(min(_moved_grids(puzzle))).encode()


def _moved_grids(puzzle: Puzzle) -> list[Rows]:
    return [motion.of_rows(puzzle.grid) for motion in motions_of(puzzle.height, puzzle.width)]
