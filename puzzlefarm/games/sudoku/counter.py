"""Counts solutions by backtracking search, branching on the constraint with the fewest options.

The counter shares no reasoning with the solver, so each is a check on the other. A square is a bit mask:

    bit   9 8 7 6 5 4 3 2 1 0
          0 0 0 0 1 0 0 1 0 0    2 or 5 may go here
          0 0 0 0 1 0 0 0 0 1    5 is written here
"""

import numpy as np

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES, MOST_UNITS, peers_of, units_of
from puzzlefarm.games.sudoku.squares import Squares
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of
from puzzlefarm.kit.slots import Slots, slots

Stack = Slots[Mask]
"""A stack of grids, one more for each guess in force. `base` is the offset of a grid's first square."""
_STACK_SLOTS = (MOST_PLACES + 1) * MOST_PLACES
_WRITTEN = 1
"""The bit that is set in a square's mask once its digit is written."""

_UNITS = np.zeros((LONGEST_SIDE + 1, MOST_UNITS, LONGEST_SIDE), np.uint8)
_PEERS = np.zeros((LONGEST_SIDE + 1, MOST_PLACES, len(peers_of(LONGEST_SIDE)[0])), np.uint8)
_PEER_COUNTS = np.zeros(LONGEST_SIDE + 1, np.int64)
for _side in BOXES:
    _PEER_COUNTS[_side] = len(peers_of(_side)[0])
    _UNITS[_side, : 3 * _side, :_side] = units_of(_side)
    _PEERS[_side, : _side**2, : _PEER_COUNTS[_side]] = peers_of(_side)


@kernel
def count_solutions(side: int, clues: Slots[int], most: int, budget: Budget, kept: Squares) -> int:
    """Count solutions up to `most`, and write the first two into the rows of `kept`."""
    area, stack = side * side, slots(_STACK_SLOTS, side)
    for place in range(area):
        stack[place] = (2 << side) - 2
    for place in range(area):
        if clues[place]:
            if not stack[place] >> clues[place] & 1:
                return 0
            _write(side, stack, 0, place, clues[place])
    found = base = 0
    while base >= 0 and found < most and not is_spent(budget):
        spend(budget, 1)
        ways, place, digit = _most_constrained(side, stack, base)
        if ways > 1:
            # Push a copy for the guess. The grid below keeps the other case, without this candidate.
            for square in range(base, base + area):
                stack[square + area] = stack[square]
            stack[base + place] ^= 1 << digit
            base += area
        if ways > 0:
            _write(side, stack, base, place, digit)
            continue
        if place == area:
            if found < 2:
                for square in range(area):
                    kept[found, square] = first_of(stack[base + square] ^ _WRITTEN)
            found += 1
        base -= area
    return found


@kernel
def _write(side: int, stack: Stack, base: int, place: int, digit: int) -> None:
    stack[base + place] = 1 << digit | _WRITTEN
    for peer in range(_PEER_COUNTS[side]):
        stack[base + _PEERS[side, place, peer]] &= ~(1 << digit)


@kernel
def _most_constrained(side: int, stack: Stack, base: int) -> tuple[int, int, int]:
    """Return how many options the tightest constraint has, and the place and digit of one of them.

    Each square needs a digit, and each unit needs a place for each digit. No options means a contradiction,
    unless the place returned is the grid's area, which means that the grid is full.
    """
    fewest, best, digit = side + 1, side * side, 0
    for place in range(side * side):
        digits = stack[base + place]
        if not digits & _WRITTEN and count_of(digits) < fewest:
            fewest, best, digit = count_of(digits), place, first_of(digits)
            if fewest <= 1:
                return fewest, best, digit
    if fewest > side:
        return 0, best, 0
    for unit in range(3 * side):
        once = twice = thrice = written = 0
        for rank in range(side):
            digits = stack[base + _UNITS[side, unit, rank]]
            written |= digits if digits & _WRITTEN else 0
            thrice |= twice & digits
            twice |= once & digits
            once |= digits
        if count_of(once >> 1) < side:
            return 0, 0, 0
        lone, paired = once & ~twice & ~written, twice & ~thrice & ~written
        if lone or (paired and fewest > 2):
            fewest, digit = (1, first_of(lone)) if lone else (2, first_of(paired))
            for rank in range(side):
                if stack[base + _UNITS[side, unit, rank]] >> digit & 1:
                    best = int(_UNITS[side, unit, rank])
            if lone:
                break
    return fewest, best, digit
