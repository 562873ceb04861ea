"""The counter: how many solutions a grid has. It shares no reasoning with the solver, and so guards it."""

import numpy as np

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES, MOST_UNITS, peers_of, units_of
from puzzlefarm.games.sudoku.squares import Squares
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of
from puzzlefarm.kit.slots import Slots, slots

Stack = Slots[Mask]
"""One grid for each guess in force, from its `base` on. A square is the mask of its possible digits."""
_STACK_SLOTS = (MOST_PLACES + 1) * MOST_PLACES
_WRITTEN = 1
"""Joins a square's mask once its digit is written. No digit uses this bit."""

_UNITS = np.zeros((LONGEST_SIDE + 1, MOST_UNITS, LONGEST_SIDE), np.uint8)
_PEERS = np.zeros((LONGEST_SIDE + 1, MOST_PLACES, len(peers_of(LONGEST_SIDE)[0])), np.uint8)
_PEER_COUNTS = np.zeros(LONGEST_SIDE + 1, np.int64)
for _side in BOXES:
    _PEER_COUNTS[_side] = len(peers_of(_side)[0])
    _UNITS[_side, : 3 * _side, :_side] = units_of(_side)
    _PEERS[_side, : _side**2, : _PEER_COUNTS[_side]] = peers_of(_side)


@kernel
def count_solutions(side: int, clues: Slots[int], most: int, budget: Budget, kept: Squares) -> int:
    """Count up to `most`, and write the first two solutions into the rows of `kept`."""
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
        ways, place, digit = _tightest(side, stack, base)
        if ways > 1:
            # The grid beneath keeps the other case: that the digit is not here.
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
def _tightest(side: int, stack: Stack, base: int) -> tuple[int, int, int]:
    """In how many ways the tightest demand can be met, and the place and digit of one of them.

    A square demands a digit, and a unit a place for each digit. A full grid gives its area as the place.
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
