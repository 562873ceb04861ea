"""Reads and writes Stars as a puzz.link address, and as rows of letters or digits that name the regions."""

import re
from itertools import pairwise

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format
from puzzlefarm.games.stars.model import LONGEST_SIDE, NAMES
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.models import Json
from puzzlefarm.puzzlink import Address, address_of_regions, puzzlink_format, regions_in

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4}
_COUNT = re.compile(
    r"(?<![\w#.])(?P<before>\d|one|two|three|four)[ -]?(★|stars?\b(?![ -]?battle))"
    r"|\bstars? ?[:=,;\t] ?(?P<after>\d)\b"
    r"|^(?P<side>\d\d?)[ ,;\t]{1,4}(?P=side)[ ,;\t]{1,4}(?P<third>[1-4])$"
)
"""A title such as "2 stars", "Stars: 2" or "2★", or a line of sizes such as "10 10 2"."""
_RATING = re.compile("difficult|rating|rated")


def _fit(text: str) -> Fit:
    """Judge whether text is a Stars board, where most squares share a side with others of their region.

    Neighbouring zeros are no evidence, because they may be another game's blanks. So may an X among digits.
    """
    text = text.upper()
    rows = (text if re.search("[A-WYZ0]", text) else text.replace("X", "0")).split("\n")
    squares = "".join(rows)
    if sum(map(str.isalnum, squares)) < 0.9 * len(squares):
        return Fit.NONE
    lines = [*rows, *zip(*rows, strict=False)]
    alike = [a == b for line in lines for a, b in pairwise(line) if not a == b == "0"]
    in_regions = sum(alike) >= len(alike) / 4
    is_whole = len(rows) == len(rows[0]) == len(set(squares))
    if in_regions or 2 * sum(map(str.isalpha, squares)) >= len(squares):
        return Fit.LIKELY if is_whole else Fit.POSSIBLE if in_regions else Fit.FAINT
    return Fit.NONE if not is_whole else Fit.POSSIBLE if 3 * squares.count("0") < len(squares) else Fit.FAINT


def _read(text: str) -> Json:
    rows = text.split("\n")
    if len(rows) != len(rows[0]):
        raise BadInput(f"A Stars board is square, but this has {len(rows)} rows of {len(rows[0])}.")
    if strange := re.search(r"[^A-Za-z0-9\n]", text):
        row, column = divmod(strange.start(), len(rows) + 1)
        place = f"row {row + 1}, column {column + 1}"
        raise BadInput(f"A region's name is a letter or a digit, but {place} has {quoted(strange[0])}.")
    return {"regions": rows}


def _write(puzzle: Json) -> str:
    title = [f"{puzzle['stars']} stars"] if puzzle.get("stars", 1) != 1 else []
    return "\n".join([*title, *puzzle["regions"]])


def _stated(title: str) -> Json:
    title = title.lower().strip(" \t,;")
    count = _COUNT.search(title)
    # Difficulty is often given in stars too.
    if count is None or _RATING.search(title, 0, count.start()):
        return {}
    number = count["before"] or count["after"] or count["third"]
    return {"stars": _NUMBERS.get(number) or int(number)}


def _read_address(address: Address) -> Json:
    side, (stars, _, borders) = address.width, address.body.partition("/")
    if address.height != side:
        raise BadInput(f"A Stars board is square, but this has {address.height} rows of {side}.")
    if not re.fullmatch("[0-9]{1,2}", stars):
        raise BadInput("The address has no number of stars after its size.")
    regions = regions_in(address._replace(body=borders))
    if len(set(regions)) != side:
        raise BadInput(f"A {side}×{side} board needs {side} regions, but this has {len(set(regions))}.")
    puzzle: Json = {"regions": list(rows_of("".join(NAMES[region] for region in regions), side))}
    return puzzle if int(stars) == 1 else puzzle | {"stars": int(stars)}


def _write_address(puzzle: Json) -> Address:
    address = address_of_regions(puzzle["regions"])
    if len(set(regions_in(address))) != address.width:
        raise BadInput(
            "puzz.link draws only borders, so it cannot hold a region in pieces. Use the format rows."
        )
    return address._replace(body=f"{puzzle.get('stars', 1)}/{address.body}")


FORMATS = (
    Format("rows", "a Stars board", _fit, _read, _write, in_rows=True, titled=_stated),
    puzzlink_format("a Stars board", ["starbattle"], LONGEST_SIDE, _read_address, _write_address),
)
