"""Chooses the given squares by greedy clue addition, followed by greedy clue removal.

A square is revealed wherever the solver is stuck. If the recipe asks for it, each revealed square that the
solver can do without is then hidden again.
"""

from typing import NamedTuple

from puzzlefarm.games.ships.boards import KINDS, PIECE, WATER
from puzzlefarm.games.ships.clues import Clues
from puzzlefarm.games.ships.constants import MADE, TOO_EASY
from puzzlefarm.games.ships.grades import LOOKAHEAD, MOST_HARD_LOOKAHEADS
from puzzlefarm.games.ships.solver import ANY_PASSES, given_squares, look_ahead, propagate
from puzzlefarm.games.ships.techniques import Known, open_squares
from puzzlefarm.kit.draws import Draws
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.levels import EASY, EXPERT, HARD
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import (
    PLACES,
    Squares,
    any_place,
    block,
    columns_under,
    in_every_line,
    no_squares,
    rows_under,
    size,
    square_at,
)


class Wanted(NamedTuple):
    """The recipe's settings, as integers for the kernels."""

    height: int
    width: int
    level: int
    revealed: int
    drop_spares: int
    max_tries: int


@inlined
def choose_given(truth: Clues, wanted: Wanted, draws: Draws) -> tuple[int, Squares]:
    """Return the outcome, and squares that let the solver finish at the level. `truth` shows all squares."""
    level, revealed = wanted.level, _initial_reveals(truth, wanted, draws)
    known = Known(no_squares(), no_squares())
    while True:
        known = _solve_at_level(truth, revealed, level, known)
        stuck = open_squares(known)
        if not stuck:
            break
        revealed |= _square_to_reveal(truth, revealed, stuck, level, draws)
    untried = revealed if wanted.drop_spares else no_squares()
    while untried:
        square = square_at(any_place(draws, untried))
        untried &= ~square
        if _finishes(truth, revealed & ~square, level):
            revealed &= ~square
    return TOO_EASY if _is_too_easy(truth, revealed, level) else MADE, revealed


@kernel
def _in_use(clues: Clues) -> Squares:
    """Return the squares whose row and column both hold a piece. None of them is off the board."""
    return rows_under(in_every_line(0), clues.rows) & columns_under(in_every_line(0), clues.columns)


@kernel
def _initial_reveals(truth: Clues, wanted: Wanted, draws: Draws) -> Squares:
    """Choose random squares to reveal. Those in a line with no pieces tell nothing, so they come last."""
    hidden, useful, revealed = block(0, 0, wanted.height, wanted.width), _in_use(truth), no_squares()
    for _ in range(min(wanted.revealed, size(hidden))):
        revealed |= square_at(any_place(draws, hidden & useful if hidden & useful else hidden))
        hidden &= ~revealed
    return revealed


@inlined
def _square_to_reveal(truth: Clues, revealed: Squares, stuck: Squares, level: int, draws: Draws) -> Squares:
    """Choose a `stuck` square: preferably a piece, and one that does not make the puzzle too easy."""
    untried, square = stuck, no_squares()
    while untried:
        pieces = untried & truth.shown[PIECE]
        square = square_at(any_place(draws, pieces if pieces else untried))
        if not _is_too_easy(truth, revealed | square, level):
            break
        untried = pieces & ~square
    return square


@inlined
def _is_too_easy(truth: Clues, revealed: Squares, level: int) -> bool:
    """Return whether the techniques of a lower level finish the puzzle. Lookaheads are counted later."""
    return _finishes(truth, revealed, min(level, HARD) - 1) if level > EASY else False


@inlined
def _finishes(truth: Clues, revealed: Squares, level: int) -> bool:
    return not open_squares(_solve_at_level(truth, revealed, level, Known(no_squares(), no_squares())))


@kernel
def _solve_at_level(truth: Clues, revealed: Squares, level: int, earlier: Known) -> Known:
    """Return what the level's techniques find. `earlier` is what they found with fewer squares revealed."""
    shown = slots(KINDS, revealed)
    for kind in range(KINDS):
        shown[kind] = truth.shown[kind] & revealed
    clues = Clues(truth.rows, truth.columns, shown, truth.fleet, truth.longest)
    shown[WATER] |= ~_in_use(truth)
    known, solution = given_squares(clues), given_squares(truth)
    # `hard` limits the lookaheads, so it must start afresh and take the same ones as the grader.
    if level != HARD:
        known = Known(known.ships | earlier.ships, known.water | earlier.water)
    lookaheads = PLACES if level == EXPERT else MOST_HARD_LOOKAHEADS if level == HARD else 0
    while True:
        known, _, _ = propagate(clues, known, level > EASY, ANY_PASSES)
        if not lookaheads:
            return known
        step = look_ahead(clues, known, solution, 1 if level == HARD else ANY_PASSES)
        if step.technique != LOOKAHEAD:
            return known
        known, lookaheads = Known(known.ships | step.ships, known.water | step.water), lookaheads - 1
