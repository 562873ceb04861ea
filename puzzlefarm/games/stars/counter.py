"""Counts solutions by search, always in the unit with the fewest squares left."""

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board, ruled_out_by
from puzzlefarm.games.stars.matching import pair_up
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, first_place, no_squares, size, square_at

_PATIENCE = 500
"""After so many steps without a solution, the search also looks for regions that are short of lines."""


@kernel
def count_solutions(board: Board, open_: Squares, most: int, budget: Budget, kept: Slots[Squares]) -> int:
    """Up to `most` with all their stars in `open_`. The first two go in `kept`."""
    side = board.side
    opens, untried = slots(LONGEST_SIDE, open_), slots(LONGEST_SIDE, open_)
    waitings, stars = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    opens[0], waitings[0] = open_, (1 << 3 * side) - 1
    untried[0] = _fewest_choices(board, open_, waitings[0])
    found = depth = fruitless = 0
    while depth >= 0 and found < most:
        spend(budget, 1)
        fruitless += 1
        if is_spent(budget):
            break
        if not untried[depth] or (fruitless > _PATIENCE and _is_short_of_lines(board, opens[depth])):
            depth -= 1
            continue
        place = stars[depth] = first_place(untried[depth])
        untried[depth] ^= square_at(place)
        if depth + 1 < side:
            opens[depth + 1] = opens[depth] & ~ruled_out_by(board, place)
            waitings[depth + 1] = waitings[depth] & ~_units_at(board, place)
            depth += 1
            untried[depth] = _fewest_choices(board, opens[depth], waitings[depth])
            continue
        if found < 2:
            kept[found] = no_squares()
            for index in range(side):
                kept[found] |= square_at(stars[index])
        found, fruitless = found + 1, 0
    return found


@kernel
def _units_at(board: Board, place: int) -> Mask:
    row, column, side = place // STRIDE, place % STRIDE, board.side
    return 1 << ROWS * side + row | 1 << COLUMNS * side + column | 1 << REGIONS * side + board.owners[place]


@kernel
def _fewest_choices(board: Board, open_: Squares, waiting: Mask) -> Squares:
    """The open squares of the unit that has fewest, among those that wait for a star."""
    best, fewest = 0, MOST_PLACES + 1
    while waiting and fewest:
        unit, waiting = first_of(waiting), less_first(waiting)
        choices = size(board.units[unit] & open_)
        if choices < fewest:
            best, fewest = unit, choices
    return board.units[best] & open_


@kernel
def _is_short_of_lines(board: Board, open_: Squares) -> bool:
    """Search alone takes very long to learn that, say, nine regions lie in eight rows."""
    met, partners = slots(LONGEST_SIDE, board.side), slots(LONGEST_SIDE, board.side)
    return not (pair_up(board, open_, ROWS, met, partners) and pair_up(board, open_, COLUMNS, met, partners))
