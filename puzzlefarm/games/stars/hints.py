"""Gives hints. A hint is the next step: a star to place or squares to cross out."""

from puzzlefarm.game import Hint
from puzzlefarm.games.stars.grades import LAST_SQUARE
from puzzlefarm.games.stars.model import NAMES, Position, Puzzle
from puzzlefarm.games.stars.sentences import MESSAGES
from puzzlefarm.games.stars.steps import explained_deductions, mistakes
from puzzlefarm.games.stars.units import KINDS, kind_of
from puzzlefarm.kit.hints import out_of_techniques, solved


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    if len(position.stars) == puzzle.side:
        return solved("Every row, column and region has its star.")
    if step := deduction(puzzle, position):
        return step
    raise out_of_techniques("board")


def deduction(puzzle: Puzzle, position: Position) -> Hint | None:
    """Return the next step, assuming that the position is right, or None if the solver is stuck."""
    first = next(explained_deductions(puzzle, position), None)
    if first is None:
        return None
    made, step = first
    decided, is_star = [move.cell for move in step.moves], made.technique == LAST_SQUARE
    rows, columns, regions = (
        [unit % puzzle.side for unit in made.units + made.within if kind_of(puzzle, unit) == kind]
        for kind in KINDS
    )
    listed = [list(cell) for cell in decided]
    details = {"stars": listed if is_star else [], "empty": [] if is_star else listed}
    about = {"rows": rows, "columns": columns, "regions": [NAMES[one] for one in regions]}
    return Hint(
        step.rule, step.reason.in_words(MESSAGES), decided if is_star else step.cells, details | about
    )
