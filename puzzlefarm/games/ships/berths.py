"""Fleet counting: where the ships still missing can fit. In the examples `*` marks what is deduced.

A berth is a place where a missing ship could lie. A ship is found once it has water at both ends.
All of this assumes that the basic techniques have nothing left to do.
"""

from puzzlefarm.games.ships.boards import MIDDLE
from puzzlefarm.games.ships.clues import LENGTHS, Clues
from puzzlefarm.games.ships.grades import (
    NO_FIT,
    NONE,
    ONLY_PLACES,
    OVERLAP,
    STRAY_PIECE,
    SURPLUS_SHIP,
    UNFINISHED_SHIP,
    UNPLACEABLE_SHIP,
)
from puzzlefarm.games.ships.shapes import (
    ACROSS,
    DOWN,
    after,
    before,
    ship_at,
    ships_from,
    starts_between,
    surroundings,
)
from puzzlefarm.games.ships.techniques import Known, Step, open_squares
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import (
    Squares,
    above,
    beneath,
    beside,
    columns_under,
    first_place,
    in_columns,
    in_every_line,
    in_rows,
    left_of,
    no_squares,
    right_of,
    rows_under,
    size,
    square_at,
)


@kernel
def count_fleet(clues: Clues, known: Known) -> Step:
    """Return the first contradiction, or else what the simplest fleet technique shows."""
    none, longest = no_squares(), clues.longest
    missing, across, down = slots(LENGTHS, 0), slots(LENGTHS, none), slots(LENGTHS, none)
    found = _found_ships(clues, known, missing)
    _find_berths(clues, known, found, ACROSS, across)
    _find_berths(clues, known, found, DOWN, down)
    # A single has one way to lie, and must be clear on all four sides.
    across[1], down[1] = across[1] & ~beside(known.ships), none
    covered = found
    for length in range(longest, 0, -1):
        if missing[length] < 0:
            return Step(SURPLUS_SHIP, none, none, length)
        if not missing[length]:
            across[length] = down[length] = none
        elif size(across[length]) + size(down[length]) < missing[length]:
            return Step(UNPLACEABLE_SHIP, none, none, length)
        covered |= ships_from(across[length], length, ACROSS) | ships_from(down[length], length, DOWN)
    if known.ships & ~covered:
        return Step(STRAY_PIECE, none, none, first_place(known.ships & ~covered))
    unknown = open_squares(known)
    # A square in no berth is water. With every single found:   ~ * ~
    if unknown & ~covered:
        return Step(NO_FIT, none, unknown & ~covered, 0)
    ships = unknown & _unfinished_ships(known.ships & ~found, longest, across, down)
    if ships:
        return Step(UNFINISHED_SHIP, ships, none, 0)
    # As many berths as ships are all taken. With a 3 missing, and no other room for it:   ~ * * * ~
    for length in range(longest, 0, -1):
        if size(across[length]) + size(down[length]) == missing[length]:
            ships = unknown & (
                ships_from(across[length], length, ACROSS) | ships_from(down[length], length, DOWN)
            )
            if ships:
                return Step(ONLY_PLACES, ships, none, length)
    for length in range(longest, 0, -1):
        if missing[length]:
            ships, water = _overlap(unknown, length, across[length], down[length])
            if ships | water:
                return Step(OVERLAP, ships, water, length)
    return Step(NONE, none, none, 0)


@kernel
def _found_ships(clues: Clues, known: Known, missing: Slots[int]) -> Squares:
    """Return the squares of the found ships, and write how many of each length are still missing."""
    ships, room = known.ships, ~known.water
    found = ships & ~beside(room)
    missing[1] = clues.fleet[1] - size(found)
    lefts, rights = ships & ~right_of(room), ships & ~left_of(room)
    tops, bottoms = ships & ~beneath(room), ships & ~above(room)
    for length in range(2, clues.longest + 1):
        across = starts_between(lefts, ships, rights, length, ACROSS)
        down = starts_between(tops, ships, bottoms, length, DOWN)
        missing[length] = clues.fleet[length] - size(across | down)
        found |= ships_from(across, length, ACROSS) | ships_from(down, length, DOWN)
    return found


@kernel
def _find_berths(clues: Clues, known: Known, found: Squares, way: int, berths: Slots[Squares]) -> None:
    """Write, by length, the starts of ships that would touch no piece and stay within their line's count."""
    ships, room, unknown = known.ships, ~known.water & ~found, open_squares(known)
    lacking = clues.columns - in_columns(ships) if way == DOWN else clues.rows - in_rows(ships)
    # `spare[n]` has the starts from which a ship of the length so far leaves its line n or more to find.
    spare = slots(LENGTHS, room)
    for count in range(clues.longest + 1):
        least = in_every_line(count)
        spare[count] = ~(columns_under(lacking, least) if way == DOWN else rows_under(lacking, least))
    starts = room & ~clues.shown[MIDDLE] & ~after(ships, way)
    last = room & ~clues.shown[MIDDLE] & ~before(ships, way)
    for length in range(1, clues.longest + 1):
        for count in range(clues.longest + 1 - length):
            spare[count] = spare[count] & ~unknown | spare[count + 1] & unknown
        starts &= room
        berths[length] = starts & last & spare[0]
        room, last, unknown = before(room, way), before(last, way), before(unknown, way)


@kernel
def _unfinished_ships(pieces: Squares, longest: int, across: Slots[Squares], down: Slots[Squares]) -> Squares:
    """A ship goes on past a piece if it does in every berth through that piece.

    With every 2 found:   ~ # # *
    """
    level = upright = lefts = rights = tops = bottoms = no_squares()
    for length in range(longest, 0, -1):
        # Longer ships come first, so by the end each has been drawn out to its own length.
        lefts, tops = lefts | across[length], tops | down[length]
        rights, bottoms = right_of(rights) | across[length], beneath(bottoms) | down[length]
        level, upright = level | rights, upright | bottoms
    return (
        left_of(pieces & ~(lefts | upright))
        | right_of(pieces & ~(rights | upright))
        | above(pieces & ~(tops | level))
        | beneath(pieces & ~(bottoms | level))
    )


@kernel
def _overlap(unknown: Squares, length: int, across: Squares, down: Squares) -> tuple[Squares, Squares]:
    """What every berth of one length covers is ship, and what every one touches is water.

    With a 3 missing, and no other room for it:   ~ . * * . ~
    """
    ships = water = unknown
    for way in (ACROSS, DOWN):
        starts = down if way == DOWN else across
        while starts and ships | water:
            place = first_place(starts)
            ship = ship_at(place, length, way)
            ships, water, starts = ships & ship, water & surroundings(ship), starts & ~square_at(place)
    return ships, water
