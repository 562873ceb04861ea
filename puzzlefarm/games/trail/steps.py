"""Gives the steps from a position, and the mistakes in one."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from puzzlefarm.game import Hint
from puzzlefarm.games.trail.board import Board
from puzzlefarm.games.trail.checking import check
from puzzlefarm.games.trail.explaining import step_of
from puzzlefarm.games.trail.model import Position, Puzzle, Rules
from puzzlefarm.games.trail.positions import laid_links, link_between, links_along
from puzzlefarm.games.trail.positions import play as play
from puzzlefarm.games.trail.progress import Progress, needed_for
from puzzlefarm.games.trail.referee import fault_of
from puzzlefarm.games.trail.solver import deductions
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints
from puzzlefarm.kit.wording import square_name
from puzzlefarm.steps import Step


def steps(puzzle: Puzzle, position: Position) -> list[Step]:
    """Solve to the end, because only then is it known which ruled-out links were needed."""
    progress = progress_of(puzzle, position)
    solution = progress.board.links_of(links_along(solution_path(puzzle)))
    needed = needed_for(solution, list(deductions(progress, solution)))
    return [step_of(puzzle, progress.board, deduction) for deduction in needed]


def progress_of(puzzle: Puzzle, position: Position) -> Progress:
    board = Board(puzzle)
    return Progress(board, board.links_of(laid_links(position)), board.links_of(position.ruled_out))


def solution_path(puzzle: Puzzle) -> tuple[Cell, ...]:
    return solution_for_hints(check(puzzle, Rules(), None, 2), "board").path


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    check_position(chain(position.path, *position.links, *position.ruled_out), puzzle.height, puzzle.width)
    path = solution_path(puzzle)
    right, found = links_along(path), list(_wrong_steps(puzzle, position.path, path))
    for link in sorted(set(position.links) - right - links_along(position.path)):
        fault = "a wall is in the way" if link in puzzle.walls else "the path cannot be finished with it"
        found.append(mistake(f"The link {_between(*link)} is wrong: {fault}.", link))
    for link in sorted(right.intersection(position.ruled_out)):
        found.append(mistake(f"The link {_between(*link)} is ruled out, but the path needs it.", link))
    return found


def _between(one: Cell, other: Cell) -> str:
    return f"from {square_name(one)} to {square_name(other)}"


def _wrong_steps(puzzle: Puzzle, drawn: Sequence[Cell], path: Sequence[Cell]) -> Iterator[Hint]:
    """Yield the first wrong square of a drawn path, and each later one that it reaches by a wrong link."""
    first = next((index for index, cell in enumerate(drawn) if cell not in path[index : index + 1]), None)
    if first is None:
        return
    fault = fault_of(puzzle, drawn[:first], drawn[first]) or "the path cannot be finished from there"
    step, remedy = (
        ("step to", f"Go back to {square_name(drawn[first - 1])}") if first else ("start at", "Begin again")
    )
    text = f"The {step} {square_name(drawn[first])} is wrong: {fault}. {remedy}."
    yield mistake(text, [drawn[first]], {"index": first})
    right = links_along(path)
    for index, (before, cell) in enumerate(pairwise(drawn[first:]), first + 1):
        if link_between(before, cell) not in right:
            yield mistake(f"The step {_between(before, cell)} is wrong.", [cell], {"index": index})
