"""Hill climbing on the regions: first until the solver finishes, and then until it needs its hardest tier."""

from puzzlefarm.games.stars.boards import Board, every_square, region
from puzzlefarm.games.stars.constants import GENERAL_IDLE_EDITS, HARDENING_EDITS, LONGEST_WHAT_IF
from puzzlefarm.games.stars.edits import give_away, move_to_region
from puzzlefarm.games.stars.general.marks import Marks, no_marks, with_star
from puzzlefarm.games.stars.general.settling import NO_LIMIT, settle
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import EASY, EXPERT, HARD
from puzzlefarm.kit.vectors import (
    Squares,
    above,
    any_place,
    left_of,
    no_squares,
    places,
    size,
    square_at,
)


@kernel
def make_solvable(board: Board, stars: Squares, tier: int, largest: int, draws: Draws) -> bool:
    """Edit the regions, and return whether the tier finishes. An edit that leaves more open is undone."""
    open_, idle = settle(board, no_marks(board), tier, NO_LIMIT)[0].open_, 0
    while open_ and idle < GENERAL_IDLE_EDITS * board.side**2:
        idle += 1
        place = any_place(draws, (open_ if below(draws, 3) else every_square(board)) & ~stars)
        source = board.owners[place]
        moved = _edit(board, stars, place, largest, draws)
        if moved:
            left = settle(board, no_marks(board), tier, NO_LIMIT)[0].open_
            if size(left) > size(open_):
                move_to_region(board, moved, source)
            else:
                open_, idle = left, 0 if size(left) < size(open_) else idle
    return not open_


@kernel
def make_harder(board: Board, stars: Squares, tier: int, largest: int, draws: Draws) -> bool:
    """Edit a board that the tier finishes, and return whether the tier below is then stuck early enough.

    That is while a third of the squares are open, so that a board's level is not that of its last few moves.
    """
    open_ = settle(board, no_marks(board), tier - 1, NO_LIMIT)[0].open_
    for _ in range(HARDENING_EDITS * board.side**2):
        if 3 * size(open_) >= board.side**2:
            return True
        place = any_place(draws, every_square(board) & ~stars)
        source = board.owners[place]
        moved = _edit(board, stars, place, largest, draws)
        if moved:
            marks = settle(board, no_marks(board), tier - 1, NO_LIMIT)[0]
            if size(marks.open_) >= size(open_) and _finishes(board, marks, stars, tier):
                open_ = marks.open_
            else:
                move_to_region(board, moved, source)
    return False


@kernel
def _edit(board: Board, stars: Squares, place: int, largest: int, draws: Draws) -> Squares:
    """Give a square away, and return the squares moved.

    An edit that lengthens the borders is mostly undone at once, or else the regions would fray.
    """
    source, before = board.owners[place], _length_of_borders(board)
    moved = give_away(board, stars, place, 2 * board.stars, largest, draws)
    if moved and _length_of_borders(board) > before and below(draws, 3):
        move_to_region(board, moved, source)
        return no_squares()
    return moved


@kernel
def _length_of_borders(board: Board) -> int:
    """Count the right and bottom sides of the regions' outlines."""
    length = 0
    for index in range(board.side):
        own = region(board, index)
        length += size(own & ~left_of(own)) + size(own & ~above(own))
    return length


@kernel
def _finishes(board: Board, marks: Marks, stars: Squares, tier: int) -> bool:
    """Return whether the tier completes the marks. Its what-ifs must be short, and use the lowest tier."""
    marks = settle(board, marks, min(tier, HARD), NO_LIMIT)[0]
    while marks.open_ and tier == EXPERT:
        before = marks.open_
        for place in places(before & ~stars):
            if settle(board, with_star(board, marks, place), EASY, LONGEST_WHAT_IF)[1]:
                marks = Marks(marks.stars, marks.open_ ^ square_at(place))
        if marks.open_ == before:
            break
        marks = settle(board, marks, HARD, NO_LIMIT)[0]
    return not marks.open_
