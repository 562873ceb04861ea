"""A hash table from keys to row numbers in three packed arrays, at about 14 bytes an entry.

`heads[slot]` is the newest entry of that slot, and `links[entry]` is (the one before, its tag, its row).
A tag is 31 bits of the key's hash. Keys with one tag are told apart later, by comparing traits.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import entry_kernel, inlined, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.stream import STRIDE

Ints = NDArray[np.int32]

NONE = -1
_BEFORE, _TAG, _ROW = range(3)
_ABREAST = 16
"""So many chains are walked in step, since each step waits for memory and the waits can overlap."""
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
    count, entries, tags = 0, slots(_ABREAST, 0), slots(_ABREAST, 0)
    for start in range(0, len(keys), _ABREAST):
        walking = min(_ABREAST, len(keys) - start)
        for chain in range(walking):
            tags[chain] = _tag_of(keys[start + chain])
            entries[chain] = heads[tags[chain] & (len(heads) - 1)]
        while walking:
            going_on = 0
            for chain in range(walking):
                entry, tag = entries[chain], tags[chain]
                if entry != NONE:
                    if links[entry, _TAG] == tag:
                        _copy_row(rows, links[entry, _ROW], found, count)
                        count += 1
                    entries[going_on], tags[going_on] = links[entry, _BEFORE], tag
                    going_on += 1
            walking = going_on
    return count


@inlined
def _copy_row(rows: NDArray[np.uint8], row: int, found: NDArray[np.uint8], place: int) -> None:
    if place < len(found):
        for index in range(np.uint64(rows.shape[1])):
            found[np.uint64(place), index] = rows[np.uint64(row), index]
