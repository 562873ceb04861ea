"""Random numbers inside kernels. They are the same numbers that `Stream.for_try` gives in Python.

Example:
    >>> from numba import njit
    >>> @njit
    ... def first_draw(key):
    ...     return below(draws_for_try(key, 0), 1000)
    >>> first_draw(np.uint64(7)) == stream.Stream(7).for_try(0).below(1000)
    True
"""

import numpy as np

from puzzlefarm import stream
from puzzlefarm.kit.bits import Bits, less_lowest, lowest, size
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

Draws = Slots[np.uint64]
"""The random state of one try: a single slot that holds its counter."""

_STRIDE = np.uint64(stream.STRIDE)
_FIRST_MULTIPLIER = np.uint64(stream.FIRST_MULTIPLIER)
_SECOND_MULTIPLIER = np.uint64(stream.SECOND_MULTIPLIER)
_HALF_WORD = np.uint64(32)


@kernel
def mix(word: np.uint64) -> np.uint64:
    """Scramble a 64-bit word, exactly as `puzzlefarm.stream.mix` does."""
    word = (word ^ word >> np.uint64(30)) * _FIRST_MULTIPLIER
    word = (word ^ word >> np.uint64(27)) * _SECOND_MULTIPLIER
    return word ^ word >> np.uint64(31)


@inlined
def draws_for_try(key: np.uint64, number: int) -> Draws:
    """Return the random state for try `number` of a seed.

    Pass `np.uint64(stream.key)` as the `key`, because numba picks the type of a plain `int` by its value.
    """
    draws = slots(1, key)
    draws[0] = mix(key ^ mix(np.uint64(number) + _STRIDE))
    return draws


@kernel
def below(draws: Draws, bound: int) -> int:
    """Draw a number from 0 to `bound` - 1. The bound is at most 2³²."""
    draws[0] += _STRIDE
    return np.int64((mix(draws[0]) >> _HALF_WORD) * np.uint64(bound) >> _HALF_WORD)  # type: ignore[return-value]


@kernel
def any_member(draws: Draws, bits: Bits) -> int:
    """Draw a member of `bits` uniformly. The set must not be empty."""
    for _ in range(below(draws, size(bits))):
        bits = less_lowest(bits)
    return lowest(bits)


@kernel
def between(draws: Draws, least: int, most: int) -> int:
    """Draw a number from `least` to `most`, both included."""
    return least + below(draws, most - least + 1)


@kernel
def shuffle(draws: Draws, items: Slots[int], count: int) -> None:
    """Shuffle the first `count` of `items` in place, by the Fisher-Yates algorithm."""
    for last in range(count - 1, 0, -1):
        other = below(draws, last + 1)
        items[last], items[other] = items[other], items[last]
