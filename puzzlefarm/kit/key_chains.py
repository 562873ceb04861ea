"""A hash table from keys to row numbers in three packed arrays, at about 14 bytes an entry.

`heads[slot]` is the newest entry of that slot, and `links[entry]` is (the one before, its tag, its row).
A tag is 31 bits of the key's hash. Keys with one tag are told apart later, by comparing traits.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.stream import STRIDE

Ints = NDArray[np.int32]

NONE = -1
_BEFORE, _TAG, _ROW = range(3)
_SCATTER = np.uint64(STRIDE)


@kernel
def _tag_of(key: int) -> int:
    word = np.uint64(key) * _SCATTER
    return np.int64((word ^ (word >> np.uint64(32))) * _SCATTER >> np.uint64(33))  # type: ignore[return-value]


@kernel
def _chain(heads: Ints, links: Ints, entry: int) -> None:
    slot = links[entry, _TAG] & (len(heads) - 1)
    links[entry, _BEFORE] = heads[slot]
    heads[slot] = entry


@entry_kernel
def add_row(heads: Ints, links: Ints, used: int, keys: NDArray[np.int64], row: int) -> None:
    for place in range(len(keys)):
        links[used + place, _TAG] = _tag_of(keys[place])
        links[used + place, _ROW] = row
        _chain(heads, links, used + place)


@entry_kernel
def chain_again(heads: Ints, links: Ints, used: int) -> None:
    """Fill new, empty heads. Their number is a power of two."""
    for entry in range(used):
        _chain(heads, links, entry)


@entry_kernel
def gather(
    heads: Ints, links: Ints, keys: NDArray[np.int64], rows: NDArray[np.uint8], found: NDArray[np.uint8]
) -> int:
    """Copy the rows that share a key into `found`, as far as it has room, and count them all."""
    count = 0
    for key in keys:
        tag = _tag_of(key)
        entry = heads[tag & (len(heads) - 1)]
        while entry != NONE:
            if links[entry, _TAG] == tag:
                if count < len(found):
                    source, target = rows[links[entry, _ROW]], found[count]
                    for place in range(len(source)):
                        target[place] = source[place]
                count += 1
            entry = links[entry, _BEFORE]
    return count
