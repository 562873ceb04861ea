"""Forcing chains (proof by contradiction): assume a candidate, and write singles until the grid fails."""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.lanes import Lanes, in_lane, lane_of, no_candidates
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, digits_at
from puzzlefarm.games.sudoku.waves import seen_from, singles_in, with_written
from puzzlefarm.kit.bits import members, nothing, only
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots


@kernel
def _chain_length(side: int, grid: Lanes, written: Lanes, supposed: Lanes, longest: int) -> int:
    """Return how many waves of singles turn the supposed candidate into a contradiction.

    The result is 0 if there is no contradiction within `longest` waves.
    """
    grid, wave = with_written(grid, supposed), supposed
    for length in range(1, longest + 1):
        written |= wave
        singles, is_broken = singles_in(side, grid)
        wave = singles & ~written
        if is_broken or wave & seen_from(wave):
            return length
        if not wave:
            break
        grid = with_written(grid, wave)
    return 0


@kernel
def _as_lanes(side: int, marks: Marks) -> tuple[Lanes, Lanes]:
    """Return all that the marks hold, and the written digits alone."""
    grid = written = no_candidates()
    for place in range(side * side):
        square = in_lane(lane_of(side, place), digits_at(side, marks, place))
        grid |= square
        if not marks[EMPTY] & only(place):
            written |= square
    return grid, written


@kernel
def forcing_chains(side: int, marks: Marks, shortest: bool) -> int:
    """Remove every candidate with the shortest chain or, unless `shortest`, the first with any chain.

    Returns the chain's length, or 0. Here a 1 at the top left forces 3 beside it and 4 below, which leaves
    the fourth square with no candidate:

        12  13
        14  34
    """
    false, least = slots(MARK_SLOTS, nothing()), MOST_PLACES
    grid, written = _as_lanes(side, marks)
    found = False
    for digit in range(1, side + 1):
        false[digit] = nothing()
        for place in members(marks[digit] & marks[EMPTY]):
            length = _chain_length(side, grid, written, in_lane(lane_of(side, place), 1 << digit), least)
            if not length:
                continue
            if not shortest:
                marks[digit] ^= only(place)
                return length
            if length < least:
                for earlier in range(1, digit + 1):
                    false[earlier] = nothing()
            found, least = True, length
            false[digit] |= only(place)
    for digit in range(1, side + 1):
        marks[digit] ^= false[digit]
    return least if found else 0
