"""Writes singles a wave at a time, on the vectors drawn in `lanes.py`. A wave is all that show at once.

Searches and forcing chains spend their time here. `singles.py` has the solver's steps, which tell the two
kinds of single apart.
"""

from puzzlefarm.games.sudoku.lanes import (
    Lanes,
    across_box,
    across_stacks,
    all_candidates,
    down_bands,
    down_box,
    less_lowest_digits,
    no_candidates,
    whole_squares,
)
from puzzlefarm.kit.kernels import kernel


@kernel
def _elsewhere(grid: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Return for each square the digits that the other squares of its box, its row and its column have."""
    across, down = across_box(grid), down_box(grid)
    in_box = across | down_box(grid | across)
    return in_box, across | across_stacks(grid | across), down | down_bands(grid | down)


@kernel
def seen_from(written: Lanes) -> Lanes:
    """Return for each square the digits that its peers have."""
    in_box, in_row, in_column = _elsewhere(written)
    return in_box | in_row | in_column


@kernel
def lone_digits(grid: Lanes) -> Lanes:
    """Return the digits of the squares that have only one."""
    return grid & ~whole_squares(less_lowest_digits(grid))


@kernel
def with_written(grid: Lanes, digits: Lanes) -> Lanes:
    """Write `digits` in their squares, and remove them from their peers."""
    return (digits | (grid & ~whole_squares(digits))) & ~seen_from(digits)


@kernel
def singles_in(side: int, grid: Lanes) -> tuple[Lanes, bool]:
    """Return the singles, with the digits already written, and whether the grid is broken.

    It is broken if a square has no digit or two singles, or if a unit has no place for a digit.
    """
    in_box, in_row, in_column = _elsewhere(grid)
    has_other_places = in_box & in_row & in_column
    singles = lone_digits(grid) | (grid & ~has_other_places)
    unmet = all_candidates(side) & ~(whole_squares(grid) & (grid | has_other_places))
    return singles, bool(unmet | less_lowest_digits(singles))


@kernel
def propagated(side: int, grid: Lanes) -> Lanes:
    """Write singles until none is left. Return the new grid, or no candidates at a contradiction."""
    written = lone_digits(grid)
    while True:
        grid = with_written(grid, written)
        singles, is_broken = singles_in(side, grid)
        if is_broken:
            return no_candidates()
        if not singles ^ written:
            return grid
        written = singles
