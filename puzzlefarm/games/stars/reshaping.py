"""Moves squares from region to region until the solver finishes, which leaves no rival."""

from puzzlefarm.games.stars.boards import REGIONS, Board, every_square, give, region
from puzzlefarm.games.stars.constants import IDLE_EDITS, RIVAL_STEPS
from puzzlefarm.games.stars.counter import count_solutions
from puzzlefarm.games.stars.growing import least_area
from puzzlefarm.games.stars.solver import possible_stars
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, any_place, no_squares, size, spread, square_at


@kernel
def reshape(
    board: Board, stars: Squares, with_groups: bool, with_single: bool, largest: int, draws: Draws
) -> bool:
    """Whether it got there. An edit is undone if it leaves the solver with more squares in doubt."""
    possible = possible_stars(board, with_groups)
    suspects = _rival_stars(board, stars, possible)
    idle = 0
    while possible != stars and idle < IDLE_EDITS * board.side**2:
        idle += 1
        # Once the rival's squares have been tried, any in doubt will do, and now and then any at all.
        choices = suspects if suspects else possible if below(draws, 3) else every_square(board)
        place = any_place(draws, choices & ~stars)
        suspects &= ~square_at(place)
        giver = board.owners[place]
        across = spread(square_at(place)) & every_square(board) & ~region(board, giver)
        if not across:
            continue
        taker = board.owners[any_place(draws, across)]
        kept = _piece_round(stars, region(board, giver) & ~square_at(place))
        moved = region(board, giver) & ~kept
        if size(kept) < least_area(giver, with_single) or size(region(board, taker) | moved) > largest:
            continue
        _move(board, moved, giver, taker)
        after = possible_stars(board, with_groups)
        if size(after) > size(possible):
            _move(board, moved, taker, giver)
            continue
        if size(after) < size(possible):
            suspects, idle = _rival_stars(board, stars, after), 0
        possible = after
    return possible == stars


@kernel
def _rival_stars(board: Board, stars: Squares, possible: Squares) -> Squares:
    """Where some other solution differs, if one is soon found. It breaks if any of them changes region."""
    kept = slots(2, stars)
    for index in range(count_solutions(board, possible, 2, budget_of(RIVAL_STEPS), kept)):
        if kept[index] != stars:
            return kept[index] & ~stars
    return no_squares()


@kernel
def _piece_round(stars: Squares, squares: Squares) -> Squares:
    """Those of the squares that are joined to the star among them."""
    piece, grown = no_squares(), stars & squares
    while grown != piece:
        piece, grown = grown, spread(grown) & squares
    return piece


@kernel
def _move(board: Board, squares: Squares, giver: int, taker: int) -> None:
    board.units[REGIONS * board.side + giver] &= ~squares
    give(board, squares, taker)
