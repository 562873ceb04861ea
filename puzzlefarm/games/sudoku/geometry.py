"""The shape of a grid. A place is a square's number in reading order; a unit is a box, row or column."""

from functools import cache

from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS, Motion

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3)}
"""The height and width of a box, by the grid's side."""
LONGEST_SIDE = max(BOXES)
MOST_PLACES, MOST_UNITS = LONGEST_SIDE**2, 3 * LONGEST_SIDE
UNIT_KINDS = ("box", "row", "column")
BOX, ROW, COLUMN = range(len(UNIT_KINDS))

Places = tuple[int, ...]


@cache
def units_of(side: int) -> tuple[Places, ...]:
    """Return the places of each unit. Unit `kind × side + n` is the nth of its kind."""
    high, wide = BOXES[side]
    units: list[list[int]] = [[] for _ in range(3 * side)]
    for place in range(side * side):
        row, column = divmod(place, side)
        for kind, number in (BOX, row // high * high + column // wide), (ROW, row), (COLUMN, column):
            units[kind * side + number].append(place)
    return tuple(map(tuple, units))


@cache
def peers_of(side: int) -> tuple[Places, ...]:
    """Return each place's peers: the other places that share a unit with it. A place "sees" its peers."""
    return tuple(
        tuple(sorted({other for unit in units_of(side) if place in unit for other in unit} - {place}))
        for place in range(side * side)
    )


def crossing_lines(side: int, lines: tuple[int, ...], places: Places) -> list[int]:
    """Return the columns of `places` if the units in `lines` are rows, and otherwise their rows."""
    if lines[0] // side == ROW:
        return sorted({COLUMN * side + place % side for place in places})
    return sorted({ROW * side + place // side for place in places})


@cache
def motion_sources(side: int) -> tuple[Places, ...]:
    """Return, for each motion that maps boxes to boxes, where each place of the moved grid comes from."""
    high, wide = BOXES[side]
    motions = SQUARE_MOTIONS if high == wide else RECTANGLE_MOTIONS
    return tuple(_sources(motion, side) for motion in motions)


def _sources(motion: Motion, side: int) -> Places:
    return tuple(
        sorted(range(side * side), key=lambda place: motion.of_cell(divmod(place, side), side, side))
    )
