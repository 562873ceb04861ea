"""Builds a first board: places the stars, joins them into regions by short paths, and grows the regions."""

from puzzlefarm.games.stars.boards import REGIONS, ROWS, Board, add_to_region, every_square, region
from puzzlefarm.games.stars.constants import CRAMPED, OVERSIZED, SHUFFLES
from puzzlefarm.games.stars.general.counter import fewest_choices
from puzzlefarm.games.stars.general.marks import no_marks, with_star
from puzzlefarm.games.stars.general.settling import NO_LIMIT, settle
from puzzlefarm.games.stars.growing import share_out
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.draws import Draws, shuffle
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import HARD
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, any_place, no_squares, size, spread, square_at

_BLIND_ATTEMPTS = 50
"""After this many attempts, deductions follow each star. They cost more, but a crowded board needs them."""


@kernel
def scatter_stars(board: Board, draws: Draws) -> Squares:
    """Place stars by chance, each in the line with the fewest choices. Returns none if every attempt jams."""
    # While each row is a region, the regions rule nothing out.
    _clear_regions(board)
    for row in range(board.side):
        add_to_region(board, board.units[ROWS * board.side + row], row)
    for attempt in range(SHUFFLES):
        marks = no_marks(board)
        while marks.open_:
            marks = with_star(board, marks, any_place(draws, fewest_choices(board, marks)))
            if attempt >= _BLIND_ATTEMPTS:
                marks = settle(board, marks, HARD, NO_LIMIT)[0]
        if size(marks.stars) == board.side * board.stars:
            return marks.stars
    return no_squares()


@kernel
def grow_regions(board: Board, stars: Squares, largest: int, draws: Draws) -> int:
    """Give each region its stars and a share of the other squares, and return the outcome."""
    order, tips = slots(LONGEST_SIDE, largest), slots(LONGEST_SIDE, stars)
    for index in range(board.side):
        order[index] = index
    shuffle(draws, order, board.side)
    _clear_regions(board)
    free = every_square(board)
    for turn in range(board.side):
        index = order[turn]
        joined = _outermost(board, stars & free, draws)
        for _ in range(board.stars - 1):
            path = _path_to_a_star(joined, stars & ~joined, free, draws)
            if not path:
                return CRAMPED
            joined |= path
        add_to_region(board, joined, index)
        tips[index], free = region(board, index), free & ~joined
    outcome = share_out(board, free, tips, 0, largest, draws)
    for index in range(board.side):
        if not 1 < size(region(board, index)) <= largest:
            return CRAMPED if size(region(board, index)) == 1 else OVERSIZED
    return outcome


@kernel
def _clear_regions(board: Board) -> None:
    for index in range(board.side):
        board.units[REGIONS * board.side + index] = no_squares()


@kernel
def _outermost(board: Board, stars: Squares, draws: Draws) -> Squares:
    """Return the star farthest from a random one, so that no star is left behind with no partner near."""
    reached = square_at(any_place(draws, stars))
    while stars & ~spread(reached):
        reached = spread(reached)
    return square_at(any_place(draws, stars & ~reached if stars & ~reached else stars))


@kernel
def _path_to_a_star(start: Squares, stars: Squares, free: Squares, draws: Draws) -> Squares:
    """Return a random shortest path through free squares to a nearest star, by breadth-first search."""
    reached, distance = slots(MOST_PLACES, start), 0
    reached[0] = start
    while not reached[distance] & stars:
        reached[distance + 1] = spread(reached[distance]) & free
        if reached[distance + 1] == reached[distance]:
            return no_squares()
        distance += 1
    path = end = square_at(any_place(draws, reached[distance] & stars))
    for nearer in range(distance - 1, 0, -1):
        end = square_at(any_place(draws, spread(end) & reached[nearer]))
        path |= end
    return path
