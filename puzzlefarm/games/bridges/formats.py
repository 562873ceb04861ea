"""Reads and writes Bridges as rows of text, as a puzz.link address, and as a game ID of Tatham's Bridges."""

import re
from collections import Counter
from itertools import pairwise

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format, share_in, with_any_blank
from puzzlefarm.games.bridges.model import LONGEST_SIDE, SQUARES
from puzzlefarm.kit.cells import Cell, steps_between
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.tatham import GameId, description_of
from puzzlefarm.models import Json
from puzzlefarm.puzzlink import address_of_squares, puzzlink_format, squares_in

_MOST_ERRORS = 3
"""If more islands than this lack neighbours for their number, the grid is probably not Bridges."""
_OPTIONS = re.compile(r"(i\d+)?(e\d+)?(m(?P<most>\d+))?(?P<no_loops>l)?(d\d+)?")


def _grid(squares: str, width: int) -> Json:
    if strange := re.search(f"[^{SQUARES}]", squares):
        row, column = divmod(strange.start(), width)
        raise BadInput(
            "A square in Bridges is a blank or a number from 1 to 8, "
            f"but row {row + 1}, column {column + 1} has {quoted(strange[0])}."
        )
    return {"grid": list(rows_of(squares, width))}


def _rows_fit(text: str) -> Fit:
    """Rate the text as a Bridges grid, where islands seldom share a side and each has enough neighbours."""
    text = with_any_blank(text)
    if share_in(text, SQUARES) < 0.3 or "." not in text:
        return Fit.NONE
    numbers = {
        (row, column): int(square)
        for row, squares in enumerate(text.split("\n"))
        for column, square in enumerate(squares)
        if square in "123456789"
    }
    spans = [(a, b) for a, b in pairwise(numbers) if a[0] == b[0]]
    spans += [(a, b) for a, b in pairwise(sorted(numbers, key=lambda cell: cell[1])) if a[1] == b[1]]
    room: Counter[Cell] = Counter()
    for a, b in spans:
        room.update({a: min(2, numbers[b]), b: min(2, numbers[a])})
    lacking = sum(room[cell] < number for cell, number in numbers.items())
    touching = sum(steps_between(a, b) == 1 for a, b in spans)
    if touching < len(numbers) and not lacking and sum(numbers.values()) % 2 == 0:
        return Fit.LIKELY
    crowded = 5 * touching >= len(numbers)
    return Fit.FAINT if crowded or lacking > _MOST_ERRORS else Fit.POSSIBLE


def _read_rows(text: str) -> Json:
    rows = with_any_blank(text).split("\n")
    return _grid("".join(rows), len(rows[0]))


def _id_fit(text: str) -> Fit:
    game_id = GameId.of(text)
    if game_id is None or not _OPTIONS.fullmatch(game_id.options):
        return Fit.NONE
    width, height = game_id.size
    if game_id.options or game_id.square_count == width * height:
        return Fit.LIKELY
    return Fit.POSSIBLE if max(width, height) > 4 else Fit.NONE


def _read_id(text: str) -> Json:
    game_id = GameId.of(text)
    assert game_id is not None
    options = _OPTIONS.fullmatch(game_id.options)
    assert options is not None
    if options["most"] not in (None, "2"):
        raise BadInput(f"The game ID allows {quoted(options['most'])} bridges a pair, but here it is 2.")
    if options["no_loops"]:
        raise BadInput("The game ID forbids loops, which Bridges allows here.")
    width, height = game_id.size
    if not width * height:
        raise BadInput("The game ID's size has no squares.")
    return _grid(game_id.squares(width * height), width)


def _write_id(puzzle: Json) -> str:
    rows = puzzle["grid"]
    if any(re.search(r"\d\d", "".join(line)) for line in (*rows, *zip(*rows, strict=True))):
        raise BadInput("Tatham's Bridges refuses islands that share a side. Use the format rows.")
    return f"{len(rows[0])}x{len(rows)}m2:{description_of(''.join(rows))}"


FORMATS = (
    Format(
        "rows",
        "a Bridges grid",
        _rows_fit,
        _read_rows,
        lambda puzzle: "\n".join(puzzle["grid"]),
        in_rows=True,
    ),
    Format("tatham", "a Bridges game ID", _id_fit, _read_id, _write_id),
    puzzlink_format(
        "a Bridges grid",
        ["hashi", "hashikake", "bridges"],
        LONGEST_SIDE,
        lambda address: _grid(squares_in(address), address.width),
        lambda puzzle: address_of_squares(puzzle["grid"]),
    ),
)
