"""Counts solutions by backtracking search over whole ships, on bitboards.

While some square must hold a piece, the search tries every ship that could cover that square. Otherwise it
tries every place for the longest ship left. A place that was tried is barred to the later ships of that
length, so no solution is counted twice. The counter shares no reasoning with the solver.
"""

from typing import NamedTuple

from puzzlefarm.games.ships.boards import (
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    WATER,
)
from puzzlefarm.games.ships.clues import LENGTHS, Clues
from puzzlefarm.games.ships.model import MOST_SHIPS
from puzzlefarm.games.ships.shapes import ACROSS, DOWN, corners_of, ship_at, starts_between, surroundings
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import (
    STRIDE,
    LineCounts,
    Squares,
    block,
    columns_under,
    first_place,
    in_columns,
    in_every_line,
    in_rows,
    no_squares,
    rows_under,
    square_at,
)

_DEPTHS = MOST_SHIPS + 1


class _State(NamedTuple):
    """The board with some ships laid."""

    laid: Squares
    free: Squares
    """The squares where the remaining ships may lie."""
    required: Squares
    """The squares that the remaining ships must cover."""
    rows: LineCounts
    columns: LineCounts
    """The pieces that each line still lacks."""
    longest: int
    """The length of the longest remaining ship."""


@kernel
def count_solutions(clues: Clues, most: int, budget: Budget, kept: Slots[Squares]) -> int:
    """Count up to `most` solutions, and keep the first two. The line counts must add up to the fleet."""
    left = slots(LENGTHS, most)
    for length in range(LENGTHS):
        left[length] = clues.fleet[length]
    fits, state = _narrow(
        _State(
            no_squares(), ~clues.shown[WATER], clues.shown[PIECE], clues.rows, clues.columns, clues.longest
        )
    )
    # Each depth has its current ship (2 × length + way), its untried starts, and each way's barred starts.
    states, current = slots(_DEPTHS, state), slots(_DEPTHS, most)
    untried, barred = slots(_DEPTHS, state.free), slots(_DEPTHS, (state.free, state.free))
    states[0], current[0] = state, 2 * state.longest + 2
    untried[0], barred[0] = state.laid, (state.laid, state.laid)
    found, depth = 0, 0 if fits else -1
    while depth >= 0 and found < most and not is_spent(budget):
        spend(budget, 1)
        state, starts, ship = states[depth], untried[depth], current[depth]
        across, down = barred[depth]
        while not starts and ship > (2 if state.required else 2 * state.longest):
            ship -= 1
            if left[ship // 2]:
                starts = _starts(clues, state, ship // 2, ship % 2)
                if ship // 2 == state.longest:
                    starts &= ~(down if ship % 2 == DOWN else across)
        if not starts:
            depth -= 1
            if depth >= 0:
                left[current[depth] // 2] += 1
            continue
        place, length, way = first_place(starts), ship // 2, ship % 2
        if not state.required:
            tried = square_at(place)
            across, down = (across, down | tried) if way == DOWN else (across | tried, down)
        current[depth], untried[depth], barred[depth] = ship, starts & ~square_at(place), (across, down)
        left[length] -= 1
        longest = state.longest
        while longest and not left[longest]:
            longest, across, down = longest - 1, no_squares(), no_squares()
        fits, state = _with_ship(state, ship_at(place, length, way), longest, across)
        if fits and longest:
            depth += 1
            states[depth], current[depth] = state, 2 * longest + 2
            untried[depth], barred[depth] = no_squares(), (across, down)
            continue
        left[length] += 1
        if fits:
            if found < 2:
                kept[found] = state.laid
            found += 1
    return found


@kernel
def _starts(clues: Clues, state: _State, length: int, way: int) -> Squares:
    """Return the starts of such a ship that fit the given shapes and cover the first required square."""
    shown, free = clues.shown, state.free
    ends = shown[LEFT_END] | shown[RIGHT_END] | shown[TOP_END] | shown[BOTTOM_END]
    shapeless = ~(ends | shown[SINGLE] | shown[MIDDLE])
    if length == 1:
        starts = free & (shapeless | shown[SINGLE]) if way == ACROSS else no_squares()
    else:
        first = free & (shapeless | shown[TOP_END if way == DOWN else LEFT_END])
        last = free & (shapeless | shown[BOTTOM_END if way == DOWN else RIGHT_END])
        starts = starts_between(first, free & (shapeless | shown[MIDDLE]), last, length, way)
        whole = in_every_line(length)
        starts &= ~(columns_under(state.columns, whole) if way == DOWN else rows_under(state.rows, whole))
    if state.required:
        place = first_place(state.required)
        row, column = place // STRIDE, place % STRIDE
        if way == DOWN:
            return starts & block(row - length + 1, column, length, 1)
        return starts & block(row, max(0, column - length + 1), 1, min(length, column + 1))
    if state.longest == 1:
        # Only singles are left, and the first row that lacks a piece takes one of them.
        return starts & block(first_place(free) // STRIDE, 0, 1, STRIDE)
    return starts


@kernel
def _with_ship(state: _State, ship: Squares, longest: int, barred: Squares) -> tuple[bool, _State]:
    free = state.free & ~(ship | surroundings(ship))
    if longest == 1:
        free &= ~barred
    rows, columns = state.rows - in_rows(ship), state.columns - in_columns(ship)
    return _narrow(_State(state.laid | ship, free, state.required & ~ship, rows, columns, longest))


@kernel
def _narrow(state: _State) -> tuple[bool, _State]:
    """Propagate the line counts. Return whether they can all still be met, and the narrowed state."""
    free, required, rows, columns = state.free, state.required, state.rows, state.columns
    while True:
        must_rows, must_columns = in_rows(required), in_columns(required)
        lacking = rows_under(must_rows, rows) & columns_under(must_columns, columns)
        free &= (required | lacking) & ~corners_of(required)
        free_rows, free_columns = in_rows(free), in_columns(free)
        over = rows_under(rows, must_rows) | columns_under(columns, must_columns)
        if required & ~free | over | rows_under(free_rows, rows) | columns_under(free_columns, columns):
            return False, state
        more = free & ~required & ~(rows_under(rows, free_rows) & columns_under(columns, free_columns))
        if not more:
            return True, _State(state.laid, free, required, rows, columns, state.longest)
        required |= more
