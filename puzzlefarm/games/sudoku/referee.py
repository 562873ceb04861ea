"""Checks a claimed solution against the rules, in plain Python."""

from puzzlefarm.games.sudoku.geometry import units_of
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Puzzle, Solution


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    side, clues, digits = len(puzzle.grid), "".join(puzzle.grid), "".join(solution.grid)
    return (
        len(digits) == len(clues)
        and all(clue in (BLANK, digit) for clue, digit in zip(clues, digits, strict=True))
        and all({digits[place] for place in unit} == set(DIGITS[:side]) for unit in units_of(side))
    )
