"""Giving each region a row, or a column, of its own."""

from puzzlefarm.games.stars.boards import ROWS, Board, region
from puzzlefarm.games.stars.model import LONGEST_SIDE
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import Squares, columns_met, rows_met

UNPAIRED = -1


@kernel
def pair_up(board: Board, open_: Squares, kind: int, met: Slots[Mask], partners: Slots[int]) -> bool:
    """Whether each region with open squares can have its own line of this kind.

    Writes the lines that each region meets to `met`, and the line that it gets to `partners`.
    """
    holders, askers = slots(LONGEST_SIDE, kind), slots(LONGEST_SIDE, kind)
    taken = 0
    for start in range(board.side):
        squares = region(board, start) & open_
        met[start] = rows_met(squares) if kind == ROWS else columns_met(squares)
        partners[start] = UNPAIRED
        if not squares:
            continue
        # Ask the holders of its lines to move, and those of theirs, until one of them meets a free line.
        mover, seen, waiting = start, 0, 0
        while not met[mover] & ~taken:
            fresh = met[mover] & ~seen
            seen, waiting = seen | fresh, waiting | fresh
            while fresh:
                askers[first_of(fresh)] = mover
                fresh = less_first(fresh)
            if not waiting:
                return False
            mover, waiting = holders[first_of(waiting)], less_first(waiting)
        line = first_of(met[mover] & ~taken)
        taken |= 1 << line
        while line != UNPAIRED:
            holders[line] = mover
            line, partners[mover] = partners[mover], line
            if line != UNPAIRED:
                mover = askers[line]
    return True
