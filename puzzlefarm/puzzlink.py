"""The addresses of puzz.link and its sister sites, which hold a whole puzzle.

    https://puzz.link/p?hashi/3/2/1h2h        the kind, the width, the height, and then the body

A body of numbers lists the squares row by row. A hex digit is a clue, and a letter is a run of blanks, from g
for 1 to z for 20. A body of regions lists their borders as bits, five to a digit in base 32: first those
between neighbours in a row, and then those between neighbours in a column.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format
from puzzlefarm.models import Json

# Options, such as "v:", may come before the size.
_SIZE_AND_BODY = re.compile(r"(?:[a-z][a-z:]{0,9}/){0,3}([0-9]{1,3})/([0-9]{1,3})/([\w./+=%-]*)")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_LAST_CLUE = 15
_BITS = 5


class Address(NamedTuple):
    width: int
    height: int
    body: str


def puzzlink_format(
    noun: str,
    kinds: Sequence[str],
    longest_side: int,
    read: Callable[[Address], Json],
    write: Callable[[Json], Address],
) -> Format:
    """Return the format `puzzlink` of one game.

    Parameters:
        noun: What messages call one of the game's boards, such as "a Sudoku".
        kinds: The site's names for the game. The first is written.
        longest_side: A larger board is refused before its body is read.
        read: Turns an address into a record's `puzzle`.
        write: Turns a record's `puzzle` into an address.
    """
    markers = [f"?{kind}{mode}/" for kind in kinds for mode in ("", "_edit", "_play")]

    def after_kind(text: str) -> str | None:
        plain = text.lower().replace("%2f", "/")
        return next((plain.partition(marker)[2] for marker in markers if marker in plain), None)

    def read_text(text: str) -> Json:
        parts = _SIZE_AND_BODY.match(after_kind(text) or "")
        if parts is None or not int(parts[1]) * int(parts[2]):
            raise BadInput("The puzz.link address has no width and height after the puzzle's kind.")
        address = Address(int(parts[1]), int(parts[2]), parts[3].rstrip("/"))
        if max(address.width, address.height) > longest_side:
            largest, size = f"{longest_side}×{longest_side}", f"{address.height}×{address.width}"
            raise BadInput(f"The largest size of {noun} is {largest}, but this is {size}.")
        return read(address)

    return Format(
        "puzzlink",
        f"the puzz.link address of {noun}",
        lambda text: Fit.LIKELY if "?" in text and after_kind(text) is not None else Fit.NONE,
        read_text,
        lambda puzzle: "/".join([f"https://puzz.link/p?{kinds[0]}", *map(str, write(puzzle))]),
    )


def squares_in(address: Address) -> str:
    """Return the squares of a body of numbers, with a dot for each blank."""
    squares, count = "", address.width * address.height
    for character in address.body:
        if len(squares) >= count:
            # A full stop here ends the sentence that the address is in.
            if character == ".":
                break
            raise BadInput(f"The address describes more squares than the {count} of its size.")
        if character == ".":
            raise BadInput("The address has a question mark for a clue, but here every clue is a number.")
        if character not in _DIGITS:
            raise BadInput(f"The address has {quoted(character)}, which is no clue from 1 to 9 and no blank.")
        blanks = _DIGITS.index(character) - _LAST_CLUE
        squares += "." * blanks if blanks > 0 else character
    if len(squares) < count:
        raise BadInput(f"The address is cut short: it describes {len(squares)} of its {count} squares.")
    return squares[:count]


def address_of_squares(rows: Sequence[str]) -> Address:
    """Return the address of a grid of digits and dots."""
    body = re.sub(r"\.{1,20}", lambda run: _DIGITS[_LAST_CLUE + len(run[0])], "".join(rows))
    return Address(len(rows[0]), len(rows), body)


def regions_in(address: Address) -> list[int]:
    """Return each square's region from a body of borders. They are numbered in reading order, from 0."""
    count, body = address.width * address.height, address.body.rstrip(".")
    neighbours = _neighbours(address.width, address.height)
    lengths = [-(-len(pairs) // _BITS) for pairs in neighbours]
    if strange := re.search("[^0-9a-v]", body):
        raise BadInput(f"The address has {quoted(strange[0])} among its borders, which run from 0 to v.")
    if len(body) != sum(lengths):
        raise BadInput(f"The address has {len(body):,} digits of borders, but its size needs {sum(lengths)}.")
    regions = list(range(count))
    for pairs, digits in zip(neighbours, (body[: lengths[0]], body[lengths[0] :]), strict=True):
        bits = "".join(f"{_DIGITS.index(digit):0{_BITS}b}" for digit in digits)
        for (one, other), bit in zip(pairs, bits, strict=False):
            if bit == "0":
                kept, merged = regions[one], regions[other]
                regions = [kept if region == merged else region for region in regions]
    order = list(dict.fromkeys(regions))
    return [order.index(region) for region in regions]


def address_of_regions(rows: Sequence[str]) -> Address:
    """Return the address of a board whose characters name its regions."""
    squares, body = "".join(rows), ""
    for pairs in _neighbours(len(rows[0]), len(rows)):
        bits = "".join("01"[squares[one] != squares[other]] for one, other in pairs)
        starts = range(0, len(bits), _BITS)
        body += "".join(_DIGITS[int(bits[at : at + _BITS].ljust(_BITS, "0"), 2)] for at in starts)
    return Address(len(rows[0]), len(rows), body)


def _neighbours(width: int, height: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the pairs of squares that a border may part: those in a row, and those in a column."""
    places = range(width * height)
    in_rows = [(one, other) for one, other in pairwise(places) if other % width]
    return in_rows, list(zip(places, places[width:], strict=False))
