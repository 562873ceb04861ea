"""Checks a claimed solution against the rules, in plain Python."""

from collections import Counter

from puzzlefarm.games.stars.model import Puzzle, Solution
from puzzlefarm.games.stars.units import KINDS, touching, units_at


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    stars, side = set(solution.stars), puzzle.side
    if not all(0 <= row < side and 0 <= column < side for row, column in stars):
        return False
    counts = Counter(unit for star in stars for unit in units_at(puzzle, star))
    is_filled = all(counts[unit] == puzzle.stars for unit in range(len(KINDS) * side))
    return is_filled and all(touching(star) & stars == {star} for star in stars)
