"""Counts by 2×2 blocks, each of which holds at most one star because its squares all touch."""

from puzzlefarm.games.stars.boards import Board
from puzzlefarm.games.stars.general.marks import Deduction, Marks, is_news, nothing, stars_first
from puzzlefarm.games.stars.general.placements import agreement, exactly
from puzzlefarm.games.stars.model import MOST_STARS
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, block, first_place, square_at

_DEPTHS = MOST_STARS + 1


@kernel
def room_in(squares: Squares, most: int) -> int:
    """Return how many stars fit in the squares without touching, but no more than `most`."""
    untried, depth, best = slots(_DEPTHS, squares), 0, 0
    untried[0] = squares
    while depth >= 0 and best < most:
        if not untried[depth]:
            depth -= 1
            continue
        place = first_place(untried[depth])
        untried[depth] ^= square_at(place)
        untried[depth + 1] = untried[depth] & ~(_block_at(place, 0) | _block_at(place, 1))
        depth += 1
        best = max(best, depth)
    return best


@kernel
def cover(squares: Squares, count: int, blocks: Slots[Squares]) -> bool:
    """Return whether `count` blocks cover the squares, and if so write each block's share to `blocks`.

    The first square left is in the top row of its block, so each block has only two places to try.
    """
    for shifts in range(1 << count):
        left = squares
        for index in range(count):
            blocks[index] = left & _block_at(first_place(left), shifts >> index & 1)
            left &= ~blocks[index]
        if not left:
            return True
    return False


@kernel
def one_in_each(board: Board, marks: Marks, blocks: Slots[Squares], count: int) -> Deduction:
    """Find the first of some blocks, which each hold exactly one star, that decides anything."""
    for index in range(count):
        outcome = agreement(board, marks, exactly(1, blocks[index]))
        if is_news(outcome):
            return Deduction(stars_first(outcome), 0, blocks[index], 1)
    return nothing()


@kernel
def _block_at(place: int, shift: int) -> Squares:
    """Return the block whose top left square is `shift` columns left of a place, or at the board's edge."""
    return block(place // STRIDE, max(place % STRIDE - shift, 0), 2, 2)
