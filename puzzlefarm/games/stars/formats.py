"""Reads and writes Stars as text: rows of letters or digits, each naming its square's region."""

import re
from itertools import pairwise

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format
from puzzlefarm.models import Json


def _fit(text: str) -> Fit:
    """Judge whether text is a Stars board, where most squares share a side with others of their region.

    Neighbouring zeros are no evidence, because they may be another game's blanks.
    """
    rows = text.upper().split("\n")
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


FORMATS = (
    Format("rows", "a Stars board", _fit, _read, lambda puzzle: "\n".join(puzzle["regions"]), in_rows=True),
)
