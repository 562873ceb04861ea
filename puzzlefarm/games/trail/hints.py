"""Gives hints. A hint is the next square of the path with the steps that lead to it, or the first mistake."""

from collections.abc import Sequence

from puzzlefarm.game import Hint
from puzzlefarm.games.trail.constants import HINT_ROUNDS
from puzzlefarm.games.trail.explaining import step_of
from puzzlefarm.games.trail.model import Position, Puzzle
from puzzlefarm.games.trail.positions import laid_links, link_between, links_along
from puzzlefarm.games.trail.progress import Deduction, needed_for
from puzzlefarm.games.trail.referee import fault_of
from puzzlefarm.games.trail.sentences import MESSAGES
from puzzlefarm.games.trail.solver import deductions
from puzzlefarm.games.trail.steps import mistakes, progress_of, solution_path
from puzzlefarm.kit.cells import Cell, beside
from puzzlefarm.kit.hints import solved
from puzzlefarm.kit.wording import square_name, way_name
from puzzlefarm.steps import REVEAL, Step

_MOST_SENTENCES = 3


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if found := mistakes(puzzle, position):
        return found[0]
    drawn, path = position.path, solution_path(puzzle)
    if laid_links(position) == links_along(path):
        return solved("The path visits every square.")
    cell = path[len(drawn)]
    if not drawn:
        return Hint("start", f"Start on the 1, at {square_name(cell)}.", [cell], {"index": 0, "steps": []})
    is_only_way = all(fault_of(puzzle, drawn, other) for other in beside(drawn[-1]) if other != cell)
    steps = _steps_to_next_square(puzzle, position, path)
    return Hint(
        "only-way" if is_only_way else "next-step",
        f"Go {way_name(drawn[-1], cell)}, to {square_name(cell)}. {_in_words(steps)}",
        [cell],
        {"index": len(drawn), "steps": [step.to_dict(MESSAGES) for step in steps]},
    )


def _steps_to_next_square(puzzle: Puzzle, position: Position, path: Sequence[Cell]) -> list[Step]:
    """Solve until the path's next link is laid, and return the steps that it rests on."""
    progress, index = progress_of(puzzle, position), len(position.path)
    board = progress.board
    head, wanted = (
        board.cells.index(path[index - 1]),
        board.links_of([link_between(path[index - 1], path[index])]),
    )
    solver, made = deductions(progress, board.links_of(links_along(path)), HINT_ROUNDS, head), []
    while not progress.laid & wanted:
        made.append(next(solver))
        if made[-1].rule == REVEAL:
            made = [Deduction(REVEAL, head, 0, 0, lays=wanted)]
            break
    return [step_of(puzzle, board, deduction) for deduction in needed_for(wanted, made)]


def _in_words(steps: Sequence[Step]) -> str:
    sentences = [step.reason.in_words(MESSAGES) for step in steps]
    if len(sentences) > _MOST_SENTENCES:
        return f"That takes {len(sentences)} steps to see, and this is the last. {sentences[-1]}"
    return " ".join(sentences) or "You have laid that link already."
