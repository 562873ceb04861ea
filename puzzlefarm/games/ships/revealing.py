"""Which squares of a hidden fleet are given: those where the solver is stuck, less the spare ones."""

from typing import NamedTuple

from puzzlefarm.games.ships.basics import Known, open_squares
from puzzlefarm.games.ships.clues import Clues
from puzzlefarm.games.ships.constants import MADE, TOO_EASY
from puzzlefarm.games.ships.grades import LOOKAHEAD, MOST_HARD_LOOKAHEADS
from puzzlefarm.games.ships.sheets import KINDS, PIECE, WATER
from puzzlefarm.games.ships.solver import ANY_WAVES, at_the_start, follow, look_ahead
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
    height: int
    width: int
    level: int
    revealed: int
    drop_spares: int
    max_tries: int


@inlined
def choose_given(truth: Clues, wanted: Wanted, draws: Draws) -> tuple[int, Squares]:
    """The outcome, and squares with which the solver finishes at the level. `truth` shows every square."""
    level, revealed = wanted.level, _opening(truth, wanted, draws)
    known = Known(no_squares(), no_squares())
    while True:
        known = _reach(truth, revealed, level, known)
        stuck = open_squares(known)
        if not stuck:
            break
        revealed |= _telling_square(truth, revealed, stuck, level, draws)
    untried = revealed if wanted.drop_spares else no_squares()
    while untried:
        square = square_at(any_place(draws, untried))
        untried &= ~square
        if _finishes(truth, revealed & ~square, level):
            revealed &= ~square
    return TOO_EASY if _is_too_easy(truth, revealed, level) else MADE, revealed


@kernel
def _in_use(clues: Clues) -> Squares:
    """The squares whose row and column both hold a piece. None is off the board."""
    return rows_under(in_every_line(0), clues.rows) & columns_under(in_every_line(0), clues.columns)


@kernel
def _opening(truth: Clues, wanted: Wanted, draws: Draws) -> Squares:
    """Squares by chance. Those of a line with no pieces tell nothing, so they come last."""
    hidden, telling, revealed = block(0, 0, wanted.height, wanted.width), _in_use(truth), no_squares()
    for _ in range(min(wanted.revealed, size(hidden))):
        revealed |= square_at(any_place(draws, hidden & telling if hidden & telling else hidden))
        hidden &= ~revealed
    return revealed


@inlined
def _telling_square(truth: Clues, revealed: Squares, stuck: Squares, level: int, draws: Draws) -> Squares:
    """One of the `stuck` squares: a piece by preference, and if possible one that does not give all away."""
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
    """Whether the tier below the level's finishes. Lookaheads are counted later."""
    return _finishes(truth, revealed, min(level, HARD) - 1) if level > EASY else False


@inlined
def _finishes(truth: Clues, revealed: Squares, level: int) -> bool:
    return not open_squares(_reach(truth, revealed, level, Known(no_squares(), no_squares())))


@kernel
def _reach(truth: Clues, revealed: Squares, level: int, earlier: Known) -> Known:
    """What the solver finds with all that the level allows. It found `earlier` with fewer squares."""
    shown = slots(KINDS, revealed)
    for kind in range(KINDS):
        shown[kind] = truth.shown[kind] & revealed
    clues = Clues(truth.rows, truth.columns, shown, truth.fleet, truth.longest)
    shown[WATER] |= ~_in_use(truth)
    known, solution = at_the_start(clues), at_the_start(truth)
    # Only `hard` limits its lookaheads. It must take those that the grade will, and from the start.
    if level != HARD:
        known = Known(known.ships | earlier.ships, known.water | earlier.water)
    lookaheads = PLACES if level == EXPERT else MOST_HARD_LOOKAHEADS if level == HARD else 0
    while True:
        known, _, _ = follow(clues, known, level > EASY, ANY_WAVES)
        if not lookaheads:
            return known
        step = look_ahead(clues, known, solution, 1 if level == HARD else ANY_WAVES)
        if step.technique != LOOKAHEAD:
            return known
        known, lookaheads = Known(known.ships | step.ships, known.water | step.water), lookaheads - 1
