"""A rule-based solver, which works as a person does: simplest technique first, on the fewest squares."""

from typing import NamedTuple

from puzzlefarm.games.stars.boards import REGIONS, Board, squares_in
from puzzlefarm.games.stars.general.marks import (
    Deduction,
    Marks,
    crossing_out,
    is_news,
    nothing,
    with_star,
)
from puzzlefarm.games.stars.general.settling import MOST_BANDS, NO_LIMIT, deduce_from_band, list_bands, settle
from puzzlefarm.games.stars.general.unit_techniques import (
    blocking_square,
    confined,
    last_square,
    needed_square,
    two_by_two,
)
from puzzlefarm.games.stars.grades import (
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    NEEDED_SQUARE,
    REGION_GROUP,
    TWO_BY_TWO,
    WHAT_IF,
)
from puzzlefarm.games.stars.model import MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import EXPERT, HARD
from puzzlefarm.kit.masks import Mask, count_of, first_of
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import first_place, no_squares, places, size, square_at


class Choice(NamedTuple):
    """The solver's next step. If the solver is stuck, its deduction is no news."""

    technique: int
    units: Mask
    """The unit or the band that it starts from. A what-if has none."""
    deduction: Deduction
    moves: int
    """How many squares its technique could decide now, from all units or bands."""


@kernel
def repeat(board: Board, marks: Marks, choice: Choice) -> Deduction:
    """Reason as a step did, but from other marks. A what-if may take no more deductions than it took then."""
    if choice.technique != WHAT_IF:
        return _deduce(board, marks, choice.technique, choice.units)
    square, limit = choice.deduction.focus & marks.open_, choice.deduction.limit
    if square and settle(board, with_star(board, marks, first_place(square)), HARD, limit)[1]:
        return choice.deduction
    return nothing()


@kernel
def _deduce(board: Board, marks: Marks, technique: int, subject: Mask) -> Deduction:
    """Apply a technique other than the what-if to a unit or a band."""
    if technique >= REGION_GROUP:
        return deduce_from_band(board, marks, technique, subject)
    unit = first_of(subject)
    if technique == LAST_SQUARE:
        return last_square(board, marks, unit)
    if technique == TWO_BY_TWO:
        return two_by_two(board, marks, unit)
    if technique == BLOCKING_SQUARE:
        return blocking_square(board, marks, unit)
    if technique == NEEDED_SQUARE:
        return needed_square(board, marks, unit)
    is_meant = technique == (CONFINED_LINE if unit < REGIONS * board.side else CONFINED_REGION)
    return confined(board, marks, unit) if is_meant else nothing()


@kernel
def next_step(board: Board, marks: Marks) -> Choice:
    """Return the step of the simplest technique that applies. A contradiction goes before its other steps."""
    subjects = slots(MOST_BANDS, board.side)
    best, least, moves = Choice(LAST_SQUARE, 0, nothing(), 0), MOST_BANDS * MOST_PLACES, no_squares()
    for technique in range(WHAT_IF):
        for index in range(_list_subjects(board, marks, technique, subjects)):
            subject = subjects[index]
            deduction = _deduce(board, marks, technique, subject)
            if deduction.outcome.broken:
                return Choice(technique, subject, deduction, 0)
            if is_news(deduction.outcome):
                moves |= deduction.outcome.starred | deduction.outcome.crossed
                extent = count_of(subject) * MOST_PLACES + size(squares_in(board, subject) & marks.open_)
                if extent < least:
                    best, least = Choice(technique, subject, deduction, 0), extent
        # The two kinds of group compete, because a wide one of regions is often a narrow one of lines.
        if moves and technique != REGION_GROUP:
            return Choice(best.technique, best.units, best.deduction, size(moves))
    return _shortest_what_if(board, marks)


@kernel
def _list_subjects(board: Board, marks: Marks, technique: int, subjects: Slots[Mask]) -> int:
    """Write the bands or the units that a technique looks at, and return their number. Regions go first."""
    if technique >= REGION_GROUP:
        return list_bands(board, marks, subjects)
    for index in range(3 * board.side):
        subjects[index] = 1 << 3 * board.side - 1 - index
    return 3 * board.side


@kernel
def _shortest_what_if(board: Board, marks: Marks) -> Choice:
    """Find the square where a star breaks a rule by the lowest tier, and then by the fewest deductions."""
    for tier in range(EXPERT):
        best, fewest = 0, NO_LIMIT
        for place in places(marks.open_):
            _, broken, count = settle(board, with_star(board, marks, place), tier, fewest - 1)
            if broken and count < fewest:
                best, fewest = place, count
        if fewest < NO_LIMIT:
            square = square_at(best)
            return Choice(WHAT_IF, 0, Deduction(crossing_out(square), 0, square, fewest), 1)
    return Choice(WHAT_IF, 0, nothing(), 0)
