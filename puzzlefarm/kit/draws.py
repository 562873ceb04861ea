"""The random stream inside kernels: the same draws as `Stream.for_try` gives in Python."""

import numpy as np

from puzzlefarm.kit import stream
from puzzlefarm.kit.bits import Bits, less_lowest, lowest, size
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

Draws = Slots[np.uint64]
"""One slot: the try's counter."""

_STRIDE = np.uint64(stream.STRIDE)
_FIRST_MULTIPLIER = np.uint64(stream.FIRST_MULTIPLIER)
_SECOND_MULTIPLIER = np.uint64(stream.SECOND_MULTIPLIER)
_HALF_WORD = np.uint64(32)


@kernel
def mix(word: np.uint64) -> np.uint64:
    word = (word ^ word >> np.uint64(30)) * _FIRST_MULTIPLIER
    word = (word ^ word >> np.uint64(27)) * _SECOND_MULTIPLIER
    return word ^ word >> np.uint64(31)


@inlined
def draws_for_try(key: np.uint64, number: int) -> Draws:
    """`key` is `np.uint64(stream.key)`: numba types a bare `int` by its value."""
    draws = slots(1, key)
    draws[0] = mix(key ^ mix(np.uint64(number) + _STRIDE))
    return draws


@kernel
def below(draws: Draws, bound: int) -> int:
    """A number from 0 up to `bound`, which is at most 2³²."""
    draws[0] += _STRIDE
    return np.int64((mix(draws[0]) >> _HALF_WORD) * np.uint64(bound) >> _HALF_WORD)  # type: ignore[return-value]


@kernel
def any_member(draws: Draws, bits: Bits) -> int:
    """One member of a set that is not empty, each as likely as another."""
    for _ in range(below(draws, size(bits))):
        bits = less_lowest(bits)
    return lowest(bits)


@kernel
def between(draws: Draws, least: int, most: int) -> int:
    """A number from `least` to `most`, both included."""
    return least + below(draws, most - least + 1)


@kernel
def shuffle(draws: Draws, items: Slots[int], count: int) -> None:
    """Put the first `count` items in an order of chance."""
    for last in range(count - 1, 0, -1):
        other = below(draws, last + 1)
        items[last], items[other] = items[other], items[last]
