"""Finds duplicates: boards that differ only by a rotation, a reflection or numbering backwards."""

from collections.abc import Iterator

from puzzlefarm.games.trail.least_twin import BACKWARDS, FORWARDS, least_twin, motion_tables, moved_walls
from puzzlefarm.games.trail.model import Puzzle, Solution
from puzzlefarm.games.trail.places import cells_at, places_of, walls_at


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    height, width = puzzle.height, puzzle.width
    numbers = places_of(puzzle.numbers, width)
    for there, _ in motion_tables(height, width):
        walls = walls_at(moved_walls(puzzle, there), height, width)
        for order in FORWARDS, BACKWARDS:
            cells = cells_at(numbers.translate(there)[::order], height, width)
            yield Puzzle(height=height, width=width, numbers=cells, walls=walls)


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    twin = least_twin(puzzle)
    return bytes([puzzle.height, puzzle.width, len(twin.numbers) - 1]) + twin.numbers + twin.walls
