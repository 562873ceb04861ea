"""Finds a puzzle's twins, which are its rotations and reflections."""

from collections.abc import Iterator

from puzzlefarm.games.bridges.model import Puzzle, Solution
from puzzlefarm.kit.motions import motions_of, moved_texts


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(grid=motion.of_rows(puzzle.grid)) for motion in motions_of(puzzle.height, puzzle.width))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """Return a key that is the same for all twins of the puzzle."""
    return min(moved_texts(puzzle.grid, transposing=puzzle.height == puzzle.width, between="/")).encode()
