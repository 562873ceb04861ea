"""Checks a claimed solution against the rules, in plain Python."""

from itertools import pairwise

from puzzlefarm.games.stars.model import Puzzle, Solution


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    stars, lines = solution.stars, list(range(puzzle.side))
    return (
        [row for row, _ in stars] == lines == sorted(column for _, column in stars)
        and len({puzzle.regions[row][column] for row, column in stars}) == puzzle.side
        and all(abs(upper[1] - lower[1]) > 1 for upper, lower in pairwise(stars))
    )
