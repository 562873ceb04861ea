"""Applies the techniques of some tiers until nothing changes, without naming them or keeping their order.

No technique loses a deduction when more is known, so any order of work ends with the same marks.
"""

from puzzlefarm.games.stars.boards import MOST_UNITS, REGIONS, Board
from puzzlefarm.games.stars.general.band_techniques import band_count, group, squeeze
from puzzlefarm.games.stars.general.marks import Deduction, Marks, after, is_news, needed, nothing
from puzzlefarm.games.stars.general.unit_techniques import unit_agreement
from puzzlefarm.games.stars.grades import BAND_COUNT, REGION_GROUP, SQUEEZE, TIERS
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import no_squares

MOST_BANDS = LONGEST_SIDE * (LONGEST_SIDE + 1)
NO_LIMIT = MOST_PLACES
"""No board has more deductions than this, because each decides a square."""


@kernel
def list_bands(board: Board, marks: Marks, bands: Slots[Mask]) -> int:
    """Write the bands whose first and last lines have open squares, narrowest first. Return their number."""
    side, count, unfinished = board.side, 0, 0
    for line in range(REGIONS * side):
        unfinished |= int(bool(board.units[line] & marks.open_)) << line
    for width in range(1, side):
        for kind in range(REGIONS):
            for first in range(kind * side, (kind + 1) * side - width + 1):
                if unfinished >> first & unfinished >> first + width - 1 & 1:
                    bands[count], count = ((1 << width) - 1) << first, count + 1
    return count


@kernel
def deduce_from_band(board: Board, marks: Marks, technique: int, band: Mask) -> Deduction:
    if technique == BAND_COUNT:
        return band_count(board, marks, band)
    if technique == SQUEEZE:
        return squeeze(board, marks, band) if count_of(band) == 2 else nothing()
    return group(board, marks, band, technique == REGION_GROUP)


@kernel
def settle(board: Board, marks: Marks, tier: int, most: int) -> tuple[Marks, bool, int]:
    """Return the marks, whether a rule broke, and the number of deductions. It stops after `most` of them."""
    bands, seen = slots(MOST_BANDS, tier), slots(MOST_UNITS, marks)
    for unit in range(3 * board.side):
        seen[unit] = Marks(no_squares(), ~no_squares())
    count, technique = 0, REGION_GROUP - 1
    while technique <= BAND_COUNT and TIERS[technique] <= tier:
        before = count
        if technique < REGION_GROUP:
            for unit in range(3 * board.side - 1, -1, -1):
                left = board.units[unit] & marks.open_
                # A star anywhere may use up a place in a unit that crosses this one.
                is_seen = left == seen[unit].open_ and marks.stars == seen[unit].stars
                if is_seen or not needed(board, marks, unit):
                    continue
                outcome = unit_agreement(board, marks, unit)
                seen[unit] = Marks(marks.stars, left & ~outcome.crossed)
                if is_news(outcome):
                    marks, count = after(board, marks, outcome), count + 1
                    if outcome.broken or count >= most:
                        return marks, outcome.broken, count
        else:
            for index in range(list_bands(board, marks, bands)):
                outcome = deduce_from_band(board, marks, technique, bands[index]).outcome
                if is_news(outcome):
                    marks, count = after(board, marks, outcome), count + 1
                    if outcome.broken or count >= most:
                        return marks, outcome.broken, count
        technique = technique + 1 if count == before else REGION_GROUP - 1
    return marks, False, count
