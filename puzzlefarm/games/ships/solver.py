"""Solves and grades by constraint propagation on bitboards, with failed-literal probing (lookaheads).

Like a person, the solver uses the simplest technique first. No technique assumes a unique solution.
"""

from typing import NamedTuple

from puzzlefarm.games.ships.berths import count_fleet
from puzzlefarm.games.ships.boards import PIECE, WATER
from puzzlefarm.games.ships.clues import Clues
from puzzlefarm.games.ships.grades import (
    BROKEN_LINE,
    CLASH,
    FORCED_LINE,
    FULL_LINE,
    LOOKAHEAD,
    MOST_HARD_LOOKAHEADS,
    NO_FIT,
    NONE,
    SHIP_END,
    WATER_ROUND,
)
from puzzlefarm.games.ships.techniques import (
    Known,
    Step,
    broken_lines,
    forced_lines,
    full_lines,
    open_squares,
    ship_ends,
    water_round,
)
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import EASY, EXPERT, HARD, MEDIUM
from puzzlefarm.kit.vectors import PLACES, first_place, no_squares, size, square_at

ANY_PASSES = PLACES + 1
"""This limit is never reached, because each pass decides at least one square."""

_FLEET_EFFORT, _LOOKAHEAD_EFFORT, _PASS_EFFORT = 50, 200, 50


class Work(NamedTuple):
    """What a solve took, from which the grade is made."""

    level: int
    hardest: int
    lookaheads: int
    effort: int


PlainWork = tuple[int, int, int, int]
"""A `Work` as a plain tuple, which an entry kernel returns faster."""


@kernel
def given_squares(clues: Clues) -> Known:
    return Known(clues.shown[PIECE], clues.shown[WATER])


@kernel
def solve(clues: Clues) -> tuple[Known, Work]:
    """Apply one deduction at a time until the puzzle is solved or no technique helps."""
    known, hardest, lookaheads, effort = given_squares(clues), NONE, 0, 0
    while open_squares(known):
        step = simplest_step(clues, known)
        if step.technique <= NONE:
            break
        if step.technique == LOOKAHEAD:
            lookaheads += 1
            effort += _LOOKAHEAD_EFFORT + _PASS_EFFORT * step.subject
        else:
            effort += 10 * size(open_squares(known)) // size(step.ships | step.water)
            effort += _FLEET_EFFORT * (step.technique >= NO_FIT)
        hardest = max(hardest, step.technique)
        known = Known(known.ships | step.ships, known.water | step.water)
    level = MEDIUM if hardest >= NO_FIT else EASY
    if lookaheads:
        level = EXPERT if lookaheads > MOST_HARD_LOOKAHEADS else HARD
    return known, Work(level, hardest, lookaheads, effort)


@kernel
def simplest_step(clues: Clues, known: Known) -> Step:
    """Return the grading solver's next step, which is a lookahead only if no other technique helps."""
    step = deduce(clues, known)
    if step.technique == NONE:
        step = look_ahead(clues, known, Known(no_squares(), no_squares()), 1)
    return step


@kernel
def deduce(clues: Clues, known: Known) -> Step:
    """Return a contradiction, or all that the simplest useful technique shows. It tries no lookahead."""
    none = no_squares()
    water, ships = water_round(clues, known.ships), ship_ends(clues, known, known.ships)
    clashes = (known.ships | ships) & known.water | known.ships & water
    if broken_lines(clues, known):
        return Step(BROKEN_LINE, none, none, 0)
    if clashes:
        return Step(CLASH, none, none, first_place(clashes))
    if full_lines(clues, known):
        return Step(FULL_LINE, none, full_lines(clues, known), 0)
    if water & ~known.water:
        return Step(WATER_ROUND, none, water & ~known.water, 0)
    if ships & ~known.ships:
        return Step(SHIP_END, ships & ~known.ships, none, 0)
    if forced_lines(clues, known):
        return Step(FORCED_LINE, forced_lines(clues, known), none, 0)
    return count_fleet(clues, known)


@kernel
def propagate(clues: Clues, known: Known, counts_fleet: bool, most_passes: int) -> tuple[Known, int, bool]:
    """Return what is known in the end, the number of passes, and whether they found a contradiction.

    A pass applies all the basic techniques at once or, if they show nothing, counts the fleet once.
    """
    for passes in range(most_passes):
        ships = known.ships | forced_lines(clues, known) | ship_ends(clues, known, known.ships)
        water = known.water | full_lines(clues, known) | water_round(clues, known.ships)
        if ships & water | broken_lines(clues, known):
            return known, passes, True
        if not (ships | water) & open_squares(known):
            if not counts_fleet:
                return known, passes, False
            step = count_fleet(clues, known)
            if step.technique <= NONE:
                return known, passes, step.technique < NONE
            ships, water = ships | step.ships, water | step.water
        known = Known(ships, water)
    return known, most_passes, False


@kernel
def look_ahead(clues: Clues, known: Known, harmless: Known, short_enough: int) -> Step:
    """Suppose a ship or water on one square. If that leads to a contradiction, deduce the opposite.

    It takes the supposition that fails in the fewest passes, or the first that fails within `short_enough`.
    The step's subject is that number of passes. The suppositions in `harmless` are known not to fail.
    """
    none = no_squares()
    best, fewest = Step(NONE, none, none, 0), ANY_PASSES
    for supposes_ship in (True, False):
        untried = open_squares(known) & ~(harmless.ships if supposes_ship else harmless.water)
        while untried and (best.technique == NONE or fewest > short_enough):
            square = square_at(first_place(untried))
            ship, water = (square, none) if supposes_ship else (none, square)
            end, passes, fails = propagate(
                clues, Known(known.ships | ship, known.water | water), True, fewest
            )
            if fails:
                best, fewest = Step(LOOKAHEAD, water, ship, passes), passes
            elif passes < fewest:
                # This supposition reached a fixed point, so none of its consequences can fail either.
                harmless = Known(harmless.ships | end.ships, harmless.water | end.water)
            untried &= ~square & ~(harmless.ships if supposes_ship else harmless.water)
    return best
