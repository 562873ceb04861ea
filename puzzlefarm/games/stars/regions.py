"""Tests whether regions are connected, by one flood fill of them all on the bytes of a Python integer.

Each square has a byte, and a set of squares is their top bits.
"""

from puzzlefarm.games.stars.model import NAMES
from puzzlefarm.kit.rows import Rows

_BYTE, _TOP_BIT = 8, 0x80


def disconnected_regions(rows: Rows) -> list[str]:
    """Return the names of the regions whose squares are not all connected through shared edges."""
    # The space keeps the end of one row from touching the start of the next.
    text, row = " ".join(rows), _BYTE * (len(rows) + 1)
    letters = int.from_bytes(text.encode(), "little")
    every = int.from_bytes(bytes([_TOP_BIT]) * len(text), "little")
    # Subtracting a difference of two letters clears a byte's top bit, unless they are the same.
    like_right = every - (letters ^ letters >> _BYTE) & every
    like_below = every - (letters ^ letters >> row) & every
    filled, grown = 0, sum([_TOP_BIT << _BYTE * text.index(name) for name in NAMES[: len(rows)]])
    while grown != filled:
        filled = grown
        grown |= (grown & like_right) << _BYTE | grown >> _BYTE & like_right
        grown |= (grown & like_below) << row | grown >> row & like_below
    if filled.bit_count() == len(rows) ** 2:
        return []
    flags = filled.to_bytes(len(text), "little")
    return sorted({name for name, is_filled in zip(text, flags, strict=True) if not is_filled} - {" "})
