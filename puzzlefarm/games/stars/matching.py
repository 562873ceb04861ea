"""Bipartite matching of regions to rows, or to columns, by augmenting paths (Kuhn's algorithm).

A region can be matched to a line in which it has an open square. Regions are matched one at a time. If all of
a region's lines are taken, a search finds a path to a free line that alternates between unmatched (-) and
matched (=) edges. Swapping the two kinds along the path matches one more region:

    before    B - row 1 = A - row 2
    after     B = row 1 - A = row 2
"""

from puzzlefarm.games.stars.boards import ROWS, Board, region
from puzzlefarm.games.stars.model import LONGEST_SIDE
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import Squares, columns_met, rows_met

UNMATCHED = -1


@kernel
def match_regions(board: Board, open_: Squares, kind: int, met: Slots[Mask], line_of: Slots[int]) -> bool:
    """Return whether every region with open squares can be matched to its own line of this kind.

    Writes the lines that each region meets to `met`, and its matched line, or `UNMATCHED`, to `line_of`.
    """
    region_of, reached_from = slots(LONGEST_SIDE, kind), slots(LONGEST_SIDE, kind)
    taken = 0
    for start in range(board.side):
        squares = region(board, start) & open_
        met[start] = rows_met(squares) if kind == ROWS else columns_met(squares)
        line_of[start] = UNMATCHED
        if not squares:
            continue
        # Search for an augmenting path: follow matched lines to their regions until one meets a free line.
        current, seen, frontier = start, 0, 0
        while not met[current] & ~taken:
            fresh = met[current] & ~seen
            seen, frontier = seen | fresh, frontier | fresh
            while fresh:
                reached_from[first_of(fresh)] = current
                fresh = less_first(fresh)
            if not frontier:
                return False
            current, frontier = region_of[first_of(frontier)], less_first(frontier)
        line = first_of(met[current] & ~taken)
        taken |= 1 << line
        # Walk the path backwards, matching each region to the next line along it.
        while line != UNMATCHED:
            region_of[line] = current
            line, line_of[current] = line_of[current], line
            if line != UNMATCHED:
                current = reached_from[line]
    return True
