"""A hash table with separate chaining, from lookalike keys to puzzles, at about 14 bytes an entry.

It is packed into three arrays. `rows` holds one puzzle's traits in each row. `links` has an entry for each
key of each puzzle. `heads` has the newest entry of each bucket, and its length is a power of two:

    heads                links                          rows
    bucket  entry        entry  before  tag  row        row  traits
       0    NONE           0     NONE    5    0          0   ....
       1      2  ---+      1     NONE    6    0          1   ....
       2      1     +-->   2       0     9    1
       3    NONE

A tag is 31 bits of a key's hash, and its low bits pick the bucket. Here bucket 1 chains the entries 2 and 0.
Keys are not stored, so two keys can share a tag. That is harmless, because the caller compares the traits.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import entry_kernel, inlined, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.stream import STRIDE

Ints = NDArray[np.int32]
Keys = NDArray[np.int64]
Rows = NDArray[np.uint8]
NONE = -1
_BEFORE, _TAG, _ROW = range(3)
_LANES = 16
"""How many chains are walked together. Each step waits for memory, and these waits can overlap."""
_MULTIPLIER = np.uint64(STRIDE)


@kernel
def _tag_of(key: int) -> int:
    word = np.uint64(key) * _MULTIPLIER
    return np.int64((word ^ (word >> np.uint64(32))) * _MULTIPLIER >> np.uint64(33))  # type: ignore[return-value]


@entry_kernel
def enter(
    heads: Ints, links: Ints, chained: int, used: int, keys: Keys, rows: Rows, row: int, traits: bytes
) -> None:
    """Write a puzzle's `traits` at `row`, and an entry for each of its `keys` after the `used` entries.

    The new entries are not chained yet, so the caller can discard them by not counting them as used. Each
    call first chains the entries from `chained` up to `used`, which the caller has kept since the last call.
    """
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
    """Do as `enter` does, and copy each row that shares a tag with `keys` into `found`.

    Returns the number of matches. If that is more than `found` can hold, call again with a larger array.
    """
    _enter(heads, links, chained, used, keys, rows, row, traits)
    count, entries, tags, hits = 0, slots(_LANES, 0), slots(_LANES, 0), slots(_LANES, 0)
    for start in range(0, len(keys), _LANES):
        walking = 0
        for key in range(start, min(start + _LANES, len(keys))):
            tags[walking] = links[used + key, _TAG]
            entries[walking] = heads[tags[walking] & (len(heads) - 1)]
            walking += entries[walking] != NONE
        while walking:
            # This loop has no branch that depends on a read, so the processor can overlap the reads.
            unfinished = matches = 0
            for chain in range(walking):
                entry, tag = np.uint64(entries[chain]), tags[chain]
                hits[matches], before = links[entry, _ROW], links[entry, _BEFORE]
                entries[unfinished], tags[unfinished] = before, tag
                matches += links[entry, _TAG] == tag
                unfinished += entries[unfinished] != NONE
            for hit in range(min(matches, len(found) - count)):
                _copy_row(rows, hits[hit], found, count + hit)
            count, walking = count + matches, unfinished
    return count


@inlined
def _enter(
    heads: Ints, links: Ints, chained: int, used: int, keys: Keys, rows: Rows, row: int, traits: bytes
) -> None:
    for entry in range(chained, used):
        bucket = links[entry, _TAG] & (len(heads) - 1)
        links[entry, _BEFORE], heads[bucket] = heads[bucket], entry
    for place in range(len(keys)):
        links[used + place, _TAG], links[used + place, _ROW] = _tag_of(keys[place]), row
    for place in range(rows.shape[1]):
        rows[row, place] = traits[place]


@inlined
def _copy_row(rows: Rows, row: int, found: Rows, place: int) -> None:
    for index in range(np.uint64(rows.shape[1])):
        found[np.uint64(place), index] = rows[np.uint64(row), index]
