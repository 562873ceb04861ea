"""The shapes of regions, in plain Python."""

from puzzlefarm.games.stars.model import NAMES
from puzzlefarm.kit.rows import Rows

_AS_BITS = {name: bytes(b"01"[code == ord(name)] for code in range(256)) for name in NAMES}


def regions_in_pieces(rows: Rows) -> list[str]:
    """The names of those that are not edge-connected. A region is flooded as the bits of one integer."""
    # The space keeps the end of one row from touching the start of the next.
    squares, stride = " ".join(rows).encode(), len(rows) + 1
    broken = []
    for name in NAMES[: len(rows)]:
        region = int(squares.translate(_AS_BITS[name]), 2)
        piece, grown = 0, region & -region
        while grown != piece:
            piece = grown
            grown = region & (piece | piece << 1 | piece >> 1 | piece << stride | piece >> stride)
        if piece != region:
            broken.append(name)
    return broken
