"""A hash table from keys to row numbers in three packed arrays, at about 14 bytes an entry.

`heads[slot]` is the newest entry of that slot, and `links[entry]` is (the one before, its tag, its row).
A tag is 31 bits of the key's hash. The number of heads is a power of two.
Keys with one tag are told apart later, by comparing traits.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import entry_kernel, inlined, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.stream import STRIDE

Ints = NDArray[np.int32]

Keys = NDArray[np.int64]
Rows = NDArray[np.uint8]
NONE = -1
_BEFORE, _TAG, _ROW = range(3)
_ABREAST = 16
"""So many chains are walked in step, since each step waits for memory and the waits can overlap."""
_SCATTER = np.uint64(STRIDE)


@kernel
def _tag_of(key: int) -> int:
    word = np.uint64(key) * _SCATTER
    return np.int64((word ^ (word >> np.uint64(32))) * _SCATTER >> np.uint64(33))  # type: ignore[return-value]


@entry_kernel
def enter(
    heads: Ints, links: Ints, chained: int, used: int, keys: Keys, rows: Rows, row: int, traits: bytes
) -> None:
    """Write a row and its entries after those in use. They are chained at the next call, if still in use."""
    _enter(heads, links, chained, used, keys, rows, row, traits)


@entry_kernel
def enter_and_gather(
    heads: Ints,
    links: Ints,
    chained: int,
    used: int,
    keys: Keys,
    rows: Rows,
    row: int,
    traits: bytes,
    found: Rows,
) -> int:
    """Also copy the rows that share a key into `found`, as far as it has room. Counts them all."""
    _enter(heads, links, chained, used, keys, rows, row, traits)
    count, entries, tags, hits = 0, slots(_ABREAST, 0), slots(_ABREAST, 0), slots(_ABREAST, 0)
    for start in range(0, len(keys), _ABREAST):
        walking = 0
        for key in range(start, min(start + _ABREAST, len(keys))):
            tags[walking] = links[used + key, _TAG]
            entries[walking] = heads[tags[walking] & (len(heads) - 1)]
            walking += entries[walking] != NONE
        while walking:
            # No branch waits for what is read, so all the reads are under way at once.
            going_on = met = 0
            for chain in range(walking):
                entry, tag = np.uint64(entries[chain]), tags[chain]
                hits[met], entries[going_on], tags[going_on] = links[entry, _ROW], links[entry, _BEFORE], tag
                met += links[entry, _TAG] == tag
                going_on += entries[going_on] != NONE
            for hit in range(min(met, len(found) - count)):
                _copy_row(rows, hits[hit], found, count + hit)
            count, walking = count + met, going_on
    return count


@inlined
def _enter(
    heads: Ints, links: Ints, chained: int, used: int, keys: Keys, rows: Rows, row: int, traits: bytes
) -> None:
    for entry in range(chained, used):
        slot = links[entry, _TAG] & (len(heads) - 1)
        links[entry, _BEFORE], heads[slot] = heads[slot], entry
    for place in range(len(keys)):
        links[used + place, _TAG], links[used + place, _ROW] = _tag_of(keys[place]), row
    for place in range(rows.shape[1]):
        rows[row, place] = traits[place]


@inlined
def _copy_row(rows: Rows, row: int, found: Rows, place: int) -> None:
    for index in range(np.uint64(rows.shape[1])):
        found[np.uint64(place), index] = rows[np.uint64(row), index]
