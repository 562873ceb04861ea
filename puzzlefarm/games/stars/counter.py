"""Counts one-star solutions by backtracking search, branching on the unit with the fewest open squares.

When the search stalls, it also prunes by bipartite matching of regions to lines.
"""

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board, ruled_out_by
from puzzlefarm.games.stars.matching import match_regions
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, first_place, no_squares, size, square_at

_STALL_STEPS = 500
"""After this many steps without a solution, the search also checks that each region can have a line."""


@kernel
def count_solutions(board: Board, open_: Squares, most: int, budget: Budget, kept: Slots[Squares]) -> int:
    """Count up to `most` solutions whose stars are all in `open_`, and write the first two to `kept`."""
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
        if not untried[depth] or (fruitless > _STALL_STEPS and _is_short_of_lines(board, opens[depth])):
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
    """Return the open squares of the unit that has the fewest, among those `waiting` for a star."""
    best, fewest = 0, MOST_PLACES + 1
    while waiting and fewest:
        unit, waiting = first_of(waiting), less_first(waiting)
        choices = size(board.units[unit] & open_)
        if choices < fewest:
            best, fewest = unit, choices
    return board.units[best] & open_


@kernel
def _is_short_of_lines(board: Board, open_: Squares) -> bool:
    """Return whether the regions cannot each have their own row, or their own column.

    Search alone takes very long to learn that, say, nine regions lie in eight rows.
    """
    met, lines = slots(LONGEST_SIDE, board.side), slots(LONGEST_SIDE, board.side)
    return not (
        match_regions(board, open_, ROWS, met, lines) and match_regions(board, open_, COLUMNS, met, lines)
    )
