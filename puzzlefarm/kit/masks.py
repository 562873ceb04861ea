"""Bit masks: sets of the numbers 0 to 62 in one plain integer, for the kernels of small boards.

Bit n is set if n is a member. The sign bit stays clear, so a mask is never negative. This is {1, 3, 4}:

    bit   63 | 62 ..  5  4  3  2  1  0
           0 |  0 ..  0  1  1  0  1  0

Unlike `Bits`, a mask can be shifted, so one operation moves every cell of a board.

Example:
    >>> first_of(0b11010), count_of(0b11010)
    (1, 3)
    >>> from numba import njit
    >>> bin(njit(lambda mask: less_first(mask))(0b11010))
    '0b11000'
"""

from numba.core import cgutils, types

from puzzlefarm.kit.bits import instruction
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel

Mask = int


@instruction(types.int64(types.int64), lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
def first_of(mask: Mask) -> int:
    """Return the lowest member, or 64 if the mask is empty."""
    return (mask & -mask).bit_length() - 1 if mask else 64


@instruction(types.int64(types.int64), lambda builder, mask: builder.ctpop(mask))
def count_of(mask: Mask) -> int:
    """Return the number of members."""
    return mask.bit_count()


@kernel
def less_first(mask: Mask) -> Mask:
    """Return the mask without its lowest member."""
    return mask & (mask - 1)


@kernel
def any_of(draws: Draws, mask: Mask) -> int:
    """Draw a member of `mask` uniformly. The mask must not be empty."""
    for _ in range(below(draws, count_of(mask))):
        mask = less_first(mask)
    return first_of(mask)


@kernel
def in_three(a: Mask, b: Mask, c: Mask, d: Mask) -> Mask:
    """Return the members that are in at least three of the four masks."""
    return (a & b & (c | d)) | (c & d & (a | b))
