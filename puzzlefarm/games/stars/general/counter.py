"""Counts solutions by backtracking search, which settles the marks after each choice.

Plain search takes far too long on a large board with three stars. Each choice is a square of the unit with
the fewest squares to spare, which is first starred and then crossed out.
"""

from puzzlefarm.games.stars.boards import Board
from puzzlefarm.games.stars.general.marks import Marks, needed, with_star
from puzzlefarm.games.stars.general.settling import NO_LIMIT, settle
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES, MOST_STARS
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import HARD
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import Squares, first_place, size, square_at

_DEPTHS = MOST_STARS * LONGEST_SIDE + 1


@kernel
def count_solutions(board: Board, start: Marks, most: int, budget: Budget, kept: Slots[Squares]) -> int:
    """Count up to `most` ways to complete the marks, and write the first two to `kept`."""
    waiting = slots(_DEPTHS, start)
    waiting[0], depth, found = start, 0, 0
    while depth >= 0 and found < most:
        spend(budget, 1 + size(waiting[depth].open_))
        if is_spent(budget):
            break
        marks, broken, _ = settle(board, waiting[depth], HARD, NO_LIMIT)
        if not broken and marks.open_:
            place = first_place(fewest_choices(board, marks))
            waiting[depth] = Marks(marks.stars, marks.open_ ^ square_at(place))
            depth += 1
            waiting[depth] = with_star(board, marks, place)
            continue
        if not broken:
            if found < 2:
                kept[found] = marks.stars
            found += 1
        depth -= 1
    return found


@kernel
def fewest_choices(board: Board, marks: Marks) -> Squares:
    """Return the open squares of the unit that has the fewest for each star that it needs."""
    best, fewest = marks.open_, MOST_PLACES * MOST_PLACES
    for unit in range(3 * board.side):
        left = board.units[unit] & marks.open_
        if left:
            choices = MOST_PLACES * size(left) // needed(board, marks, unit)
            if choices < fewest:
                best, fewest = left, choices
    return best
