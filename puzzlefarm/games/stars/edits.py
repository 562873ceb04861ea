"""Moves squares between regions, so that every region stays connected and keeps its stars."""

from puzzlefarm.games.stars.boards import REGIONS, Board, add_to_region, every_square, region
from puzzlefarm.kit.draws import Draws
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.vectors import Squares, any_place, first_place, no_squares, size, spread, square_at


@kernel
def give_away(board: Board, stars: Squares, place: int, least: int, largest: int, draws: Draws) -> Squares:
    """Give a square to a random neighbouring region, with any part of its own that this cuts off.

    Returns the squares moved. There are none if a region would lose a star, or leave its limits of size.
    """
    own = region(board, board.owners[place])
    across = spread(square_at(place)) & every_square(board) & ~own
    if not across:
        return no_squares()
    target = board.owners[any_place(draws, across)]
    kept = _component(square_at(first_place(stars & own)), own & ~square_at(place))
    moved = own & ~kept
    if moved & stars or size(kept) < least or size(region(board, target) | moved) > largest:
        return no_squares()
    move_to_region(board, moved, target)
    return moved


@kernel
def move_to_region(board: Board, squares: Squares, target: int) -> None:
    """Move some squares of one region to another."""
    board.units[REGIONS * board.side + board.owners[first_place(squares)]] &= ~squares
    add_to_region(board, squares, target)


@kernel
def _component(start: Squares, squares: Squares) -> Squares:
    """Return the part of `squares` that is connected to `start`."""
    component, grown = no_squares(), start
    while grown != component:
        component, grown = grown, spread(grown) & squares
    return component
