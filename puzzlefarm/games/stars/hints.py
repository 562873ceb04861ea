"""Gives hints. A hint is the next step: a star to place or squares to cross out."""

from puzzlefarm.game import Hint
from puzzlefarm.games.stars.grades import LAST_SQUARE, TECHNIQUES
from puzzlefarm.games.stars.model import NAMES, Position, Puzzle
from puzzlefarm.games.stars.sentences import MESSAGES
from puzzlefarm.games.stars.steps import explained_steps, mistakes
from puzzlefarm.games.stars.units import KINDS, kind_of
from puzzlefarm.kit.hints import out_of_techniques, solved


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    if len(position.stars) == puzzle.side * puzzle.stars:
        return solved(f"Every row, column and region has its {'star' if puzzle.stars == 1 else 'stars'}.")
    if step := deduction(puzzle, position):
        return step
    raise out_of_techniques("board")


def deduction(puzzle: Puzzle, position: Position) -> Hint | None:
    """Return the next step, assuming that the position is right, or None if the solver is stuck."""
    first = next(explained_steps(puzzle, position), None)
    if first is None:
        return None
    units, step = first
    decided, is_star = [move.cell for move in step.moves], step.moves[0].kind == "place"
    rows, columns, regions = (
        [unit % puzzle.side for unit in units if kind_of(puzzle, unit) == kind] for kind in KINDS
    )
    cells = decided if step.rule == TECHNIQUES[LAST_SQUARE] else step.cells
    listed = [list(cell) for cell in decided]
    details = {"stars": listed if is_star else [], "empty": [] if is_star else listed}
    about = {"rows": rows, "columns": columns, "regions": [NAMES[one] for one in regions]}
    return Hint(step.rule, step.reason.in_words(MESSAGES), cells, details | about)
