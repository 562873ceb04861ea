"""Sets of the numbers 0 to 62 in one plain integer, for kernels of small boards.

Unlike `Bits`, a mask can be shifted, so one operation moves every cell of a board. It is never negative.
"""

from numba.core import cgutils, types

from puzzlefarm.kit.bits import instruction
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel

Mask = int


@instruction(types.int64(types.int64), lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
def first_of(mask: Mask) -> int:
    """The least member, or 64 if there is none."""
    return (mask & -mask).bit_length() - 1 if mask else 64


@instruction(types.int64(types.int64), lambda builder, mask: builder.ctpop(mask))
def count_of(mask: Mask) -> int:
    return mask.bit_count()


@kernel
def less_first(mask: Mask) -> Mask:
    return mask & (mask - 1)


@kernel
def any_of(draws: Draws, mask: Mask) -> int:
    """One member of a mask that is not empty, each as likely as another."""
    for _ in range(below(draws, count_of(mask))):
        mask = less_first(mask)
    return first_of(mask)


@kernel
def in_three(a: Mask, b: Mask, c: Mask, d: Mask) -> Mask:
    """What is in at least three of the four."""
    return (a & b & (c | d)) | (c & d & (a | b))
