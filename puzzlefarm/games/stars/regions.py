"""Tests whether regions are connected, by flood fill on the bits of a Python integer."""

from puzzlefarm.games.stars.model import NAMES
from puzzlefarm.kit.rows import Rows

_AS_BITS = {name: bytes(b"01"[code == ord(name)] for code in range(256)) for name in NAMES}


def disconnected_regions(rows: Rows) -> list[str]:
    """Return the names of the regions whose squares are not all connected through shared edges."""
    # The space keeps the end of one row from touching the start of the next.
    squares, stride = " ".join(rows).encode(), len(rows) + 1
    disconnected = []
    for name in NAMES[: len(rows)]:
        region = int(squares.translate(_AS_BITS[name]), 2)
        filled, grown = 0, region & -region
        while grown != filled:
            filled = grown
            grown = region & (filled | filled << 1 | filled >> 1 | filled << stride | filled >> stride)
        if filled != region:
            disconnected.append(name)
    return disconnected
