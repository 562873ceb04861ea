"""Builds a first board: places stars by rejection sampling, then grows a random region from each."""

from puzzlefarm.games.stars.boards import REGIONS, Board, add_to_region, every_square, region
from puzzlefarm.games.stars.constants import CRAMPED, MADE, OVERSIZED, SHUFFLES
from puzzlefarm.games.stars.model import LONGEST_SIDE
from puzzlefarm.kit.draws import Draws, below, shuffle
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, any_place, no_squares, size, spread, square_at


@kernel
def scatter_stars(board: Board, draws: Draws) -> Squares:
    """Place stars that do not touch, and start a region at each, in random order.

    Returns the stars, or the empty set if some touched in every shuffle.
    """
    side = board.side
    columns, regions = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    for row in range(side):
        columns[row] = regions[row] = row
        board.units[REGIONS * side + row] = no_squares()
    shuffle(draws, regions, side)
    stars = no_squares()
    for _ in range(SHUFFLES):
        shuffle(draws, columns, side)
        touching = False
        for row in range(1, side):
            touching |= abs(columns[row] - columns[row - 1]) == 1
        if not touching:
            for row in range(side):
                star = square_at(row * STRIDE + columns[row])
                add_to_region(board, star, regions[row])
                stars |= star
            break
    return stars


@kernel
def least_area(index: int, with_single: bool) -> int:
    """Return a region's minimum size: 2, 2, 3, 3, 4, 4 and so on, so that only a few regions can be small."""
    return 1 if with_single and not index else 2 + index // 2


@kernel
def grow_regions(board: Board, stars: Squares, with_single: bool, largest: int, draws: Draws) -> int:
    """Give each region its least area, then share out the other squares, and return the outcome."""
    side, free = board.side, every_square(board) & ~stars
    tips = slots(LONGEST_SIDE, stars)
    for index in range(side):
        tips[index] = region(board, index)
        for _ in range(least_area(index, with_single) - 1):
            if not spread(region(board, index)) & free:
                return CRAMPED
            free ^= _extend(board, index, free, tips, draws)
    return share_out(board, free, tips, int(with_single), largest, draws)


@kernel
def share_out(
    board: Board, free: Squares, tips: Slots[Squares], first: int, largest: int, draws: Draws
) -> int:
    """Share the free squares among the regions from `first` on, and return the outcome.

    Later regions grow faster. `tips` has the squares that each region gained last.
    """
    growing, count = slots(LONGEST_SIDE, first), 0
    for index in range(first, board.side):
        growing[count], count = index, count + 1
    while free and count:
        turn = max(below(draws, count), below(draws, count))
        index = growing[turn]
        if size(region(board, index)) < largest and spread(region(board, index)) & free:
            free ^= _extend(board, index, free, tips, draws)
        else:
            count -= 1
            for later in range(turn, count):
                growing[later] = growing[later + 1]
    return OVERSIZED if free else MADE


@kernel
def _extend(board: Board, index: int, free: Squares, tips: Slots[Squares], draws: Draws) -> Squares:
    """Add a free square to a region, and return it.

    Half the time it prefers a square beside the last one added, which gives regions arms.
    """
    choices = spread(tips[index]) & free
    if not choices or below(draws, 2):
        choices = spread(region(board, index)) & free
    tips[index] = square_at(any_place(draws, choices))
    add_to_region(board, tips[index], index)
    return tips[index]
