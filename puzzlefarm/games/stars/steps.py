"""Gives a board's steps, plays their moves, and finds a position's mistakes."""

from collections.abc import Iterator, Sequence

from puzzlefarm.game import Hint
from puzzlefarm.games.stars.checking import check
from puzzlefarm.games.stars.deductions import Deduction, deductions_to_a_star
from puzzlefarm.games.stars.model import Position, Puzzle, Rules
from puzzlefarm.games.stars.reasons import step_of
from puzzlefarm.games.stars.units import open_squares
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints
from puzzlefarm.kit.wording import square_name
from puzzlefarm.steps import Move, Step


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    _solution(puzzle)
    return (step for _, step in explained_deductions(puzzle, position))


def explained_deductions(puzzle: Puzzle, position: Position) -> Iterator[tuple[Deduction, Step]]:
    """Yield each step with its deduction, assuming that the position is right, until the solver stops."""
    while deductions := deductions_to_a_star(puzzle, open_squares(puzzle, position)):
        for deduction in deductions:
            step = step_of(puzzle, open_squares(puzzle, position), deduction)
            yield deduction, step
            position = play(puzzle, position, step.moves)


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    """A move replaces any mark that its square has."""
    is_star = dict.fromkeys(position.stars, True) | dict.fromkeys(position.empty, False)
    is_star |= {move.cell: move.kind == "place" for move in moves}
    return Position(
        stars=tuple(cell for cell in is_star if is_star[cell]),
        empty=tuple(cell for cell in is_star if not is_star[cell]),
    )


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    check_position(position.stars + position.empty, puzzle.side, puzzle.side)
    stars = _solution(puzzle)
    wrong = [("star", cell) for cell in position.stars if cell not in stars]
    wrong += [("cross", cell) for cell in position.empty if cell in stars]
    return [
        mistake(f"The {mark} at {square_name(cell)} is wrong. Take it back.", [cell]) for mark, cell in wrong
    ]


def _solution(puzzle: Puzzle) -> tuple[Cell, ...]:
    return solution_for_hints(check(puzzle, Rules(), None, 2), "board").stars
