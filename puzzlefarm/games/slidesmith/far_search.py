"""Finds a shortest finish at any distance, by multi-source breadth-first search over abstracted states.

Behind walls, a player who has strayed can be over twenty taps from a pattern, which is too deep for
solver.py. But only the gap and the tiles that end up in the pattern matter. For a pattern of up to four
tiles, they have at most 25⁵ states. The search starts from every choice of such tiles at once, and visits
each state once.

A state holds places of five bits each: the gap's, and a tile's for each cell of the pattern. An entry of the
queue also holds the first tap that led to the state:

    bits    29-25       24-20    19-15    14-10    9-5      4-0
            first tap   tile 4   tile 3   tile 2   tile 1   gap
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.slidesmith.boards import (
    Board,
    Letters,
    Pattern,
    coloured_like,
    filled,
    gap_of,
    line_between,
    read_grid,
    read_pattern,
)
from puzzlefarm.games.slidesmith.model import AREA, SIDE
from puzzlefarm.games.slidesmith.walls import blank_reach, fill_reach, from_bits
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import count_of, first_of, less_first

MOST_TRACKED = 4

_FIELD = 5
_PLACE = (1 << _FIELD) - 1
_STATE_BITS = _FIELD * (1 + MOST_TRACKED)
_STATE = (1 << _STATE_BITS) - 1

Queue = NDArray[np.int32]


def far_finish(letters: Letters, bits: int) -> tuple[int, int]:
    """Return the cost and a first tap. The cost is -1 if the pattern cannot be made.

    `letters` holds a board and a pattern that does not match on it yet, and `bits` holds the walls.
    """
    queue = np.empty(AREA ** (1 + MOST_TRACKED), np.int32)
    return _search(letters, bits, queue, np.zeros(1 << _STATE_BITS - 3, np.uint8))


@entry_kernel
def _search(letters: Letters, bits: int, queue: Queue, seen: NDArray[np.uint8]) -> tuple[int, int]:
    reach, pattern = blank_reach(), read_pattern(letters, 1)
    fill_reach(reach, from_bits(bits))
    tiles = count_of(filled(pattern.tiles))
    start, end, cost = 0, _list_choices(read_grid(letters, 0), pattern, queue), 0
    for index in range(end):
        _visit(seen, queue[index])
    while start < end:
        level, start, cost = range(start, end), end, cost + 1
        for index in level:
            state = queue[index] & _STATE
            taps = reach[state & _PLACE] ^ 1 << (state & _PLACE)
            while taps:
                tap, taps = first_of(taps), less_first(taps)
                after = _after_tap(state, tiles, tap)
                if _visit(seen, after):
                    opening = tap if cost == 1 else queue[index] >> _STATE_BITS
                    if _in_shape(after, pattern):
                        return cost, opening
                    queue[end] = after | opening << _STATE_BITS
                    end += 1
    return -1, 0


@kernel
def _visit(seen: NDArray[np.uint8], state: int) -> bool:
    """Record a state in the bit set `seen`, and return whether it is new."""
    before, bit = seen[state >> 3], 1 << (state & 7)
    seen[state >> 3] = before | bit
    return not before & bit


@kernel
def _list_choices(board: Board, pattern: Pattern, queue: Queue) -> int:
    """Queue every way to pick a tile of the right colour for each cell, and return how many there are.

    Picking one tile for two cells is harmless: it cannot be in two places, so it never makes the shape.
    """
    queue[0], count, shift, cells = gap_of(board), 1, _FIELD, filled(pattern.tiles)
    while cells:
        options = coloured_like(board, pattern.tiles, first_of(cells))
        end = count
        later = less_first(options)
        while later:
            for index in range(count):
                queue[end + index] = queue[index] | first_of(later) << shift
            end, later = end + count, less_first(later)
        for index in range(count):
            queue[index] |= first_of(options) << shift
        count, shift, cells = end, shift + _FIELD, less_first(cells)
    return count


@kernel
def _after_tap(state: int, tiles: int, tap: int) -> int:
    gap = state & _PLACE
    line, step = line_between(gap, tap), 1 if abs(tap - gap) < SIDE else SIDE
    moved = 0
    for shift in range(_FIELD, _FIELD * (tiles + 1), _FIELD):
        moved |= (line >> (state >> shift & _PLACE) & 1) << shift
    return state + tap - gap + moved * (step if tap < gap else -step)


@kernel
def _in_shape(state: int, pattern: Pattern) -> bool:
    """Return whether the state's tiles form the pattern."""
    cells = filled(pattern.tiles)
    corner = (state >> _FIELD & _PLACE) - first_of(cells)
    while cells:
        state >>= _FIELD
        if state & _PLACE != corner + first_of(cells):
            return False
        cells = less_first(cells)
    return corner >= 0 and pattern.corners >> corner & 1 == 1
