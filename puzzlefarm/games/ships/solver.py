"""Solves as a person does, simplest technique first. No technique assumes that there is one solution."""

from typing import NamedTuple

from puzzlefarm.games.ships.basics import (
    Known,
    Step,
    broken_lines,
    forced_lines,
    full_lines,
    open_squares,
    ship_ends,
    water_round,
)
from puzzlefarm.games.ships.berths import count_fleet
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
from puzzlefarm.games.ships.sheets import PIECE, WATER
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import EASY, EXPERT, HARD, MEDIUM
from puzzlefarm.kit.vectors import PLACES, first_place, no_squares, size, square_at

ANY_WAVES = PLACES + 1
"""More than can follow one another, as each settles a square."""

_FLEET_EFFORT, _LOOKAHEAD_EFFORT, _WAVE_EFFORT = 50, 200, 50


class Work(NamedTuple):
    level: int
    hardest: int
    lookaheads: int
    effort: int


@kernel
def at_the_start(clues: Clues) -> Known:
    return Known(clues.shown[PIECE], clues.shown[WATER])


@kernel
def solve(clues: Clues) -> tuple[Known, Work]:
    """As far as the techniques reach, one deduction at a time."""
    known, hardest, lookaheads, effort = at_the_start(clues), NONE, 0, 0
    while open_squares(known):
        step = deduce(clues, known)
        if step.technique == NONE:
            step = look_ahead(clues, known, Known(no_squares(), no_squares()), 1)
        if step.technique <= NONE:
            break
        if step.technique == LOOKAHEAD:
            lookaheads += 1
            effort += _LOOKAHEAD_EFFORT + _WAVE_EFFORT * step.subject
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
def deduce(clues: Clues, known: Known) -> Step:
    """A contradiction, or all that the simplest technique short of a lookahead shows."""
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
def follow(clues: Clues, known: Known, counts_fleet: bool, most_waves: int) -> tuple[Known, int, bool]:
    """What is known in the end, the waves that it took, and whether they met a contradiction.

    A wave is all that the basic techniques show at once, or failing that one count of the fleet.
    """
    for waves in range(most_waves):
        ships = known.ships | forced_lines(clues, known) | ship_ends(clues, known, known.ships)
        water = known.water | full_lines(clues, known) | water_round(clues, known.ships)
        if ships & water | broken_lines(clues, known):
            return known, waves, True
        if not (ships | water) & open_squares(known):
            if not counts_fleet:
                return known, waves, False
            step = count_fleet(clues, known)
            if step.technique <= NONE:
                return known, waves, step.technique < NONE
            ships, water = ships | step.ships, water | step.water
        known = Known(ships, water)
    return known, most_waves, False


@kernel
def look_ahead(clues: Clues, known: Known, harmless: Known, short_enough: int) -> Step:
    """Suppose a ship or water on one square. If the other techniques then meet a contradiction, it is not so.

    Takes the supposition that fails in the fewest waves, which are its subject, or the first to fail within
    `short_enough`. The `harmless` ones are known not to fail.
    """
    none = no_squares()
    best, fewest = Step(NONE, none, none, 0), ANY_WAVES
    for supposes_ship in (True, False):
        untried = open_squares(known) & ~(harmless.ships if supposes_ship else harmless.water)
        while untried and (best.technique == NONE or fewest > short_enough):
            square = square_at(first_place(untried))
            ship, water = (square, none) if supposes_ship else (none, square)
            end, waves, fails = follow(clues, Known(known.ships | ship, known.water | water), True, fewest)
            if fails:
                best, fewest = Step(LOOKAHEAD, water, ship, waves), waves
            elif waves < fewest:
                # It came to rest, and so would anything that follows from it.
                harmless = Known(harmless.ships | end.ships, harmless.water | end.water)
            untried &= ~square & ~(harmless.ships if supposes_ship else harmless.water)
    return best
