"""Gives a board's steps, plays their moves, and finds a position's mistakes."""

from collections.abc import Iterator

from puzzlefarm.game import Hint
from puzzlefarm.games.stars.checking import check_for_hints
from puzzlefarm.games.stars.general import reasons as general
from puzzlefarm.games.stars.model import Position, Puzzle
from puzzlefarm.games.stars.reasons import steps_to_a_star
from puzzlefarm.games.stars.units import play
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints
from puzzlefarm.kit.wording import square_name
from puzzlefarm.steps import Step

__all__ = ["explained_steps", "mistakes", "play", "steps"]


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    _solution(puzzle)
    return (step for _, step in explained_steps(puzzle, position))


def explained_steps(puzzle: Puzzle, position: Position) -> Iterator[tuple[tuple[int, ...], Step]]:
    """Yield each step with the units that it is about, assuming that the position is right.

    With one star, the general solver is asked only where the one-star solver is stuck.
    """
    solvers = [steps_to_a_star] * (puzzle.stars == 1) + [general.steps_to_a_star]
    while len(position.stars) < puzzle.side * puzzle.stars:
        before = position
        for solver in solvers:
            for units, step in solver(puzzle, before):
                yield units, step
                position = play(puzzle, position, step.moves)
            if position is not before:
                break
        else:
            return


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    check_position(position.stars + position.empty, puzzle.side, puzzle.side)
    stars = _solution(puzzle)
    wrong = [("star", cell) for cell in position.stars if cell not in stars]
    wrong += [("cross", cell) for cell in position.empty if cell in stars]
    return [
        mistake(f"The {mark} at {square_name(cell)} is wrong. Take it back.", [cell]) for mark, cell in wrong
    ]


def _solution(puzzle: Puzzle) -> tuple[Cell, ...]:
    return solution_for_hints(check_for_hints(puzzle), "board").stars
