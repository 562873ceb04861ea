"""Reads and writes Sudoku's text formats: one line, rows, and the game IDs of Tatham's Solo."""

import re
from math import isqrt

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format, share_in, with_dots
from puzzlefarm.games.sudoku.geometry import BOXES
from puzzlefarm.games.sudoku.model import BLANK, DIGITS
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.tatham import GameId, description_of
from puzzlefarm.models import Json

_LINE_LENGTHS = (81, 36)
"""A line of 16 squares could not be told from a row of another game."""
_SQUARES = BLANK + DIGITS
_SHORTEST_LINE = 30
_MOST_CLASHES = 6
"""A grid with more clashing clues than this is unlikely to be a Sudoku."""
_ROUNDED = re.compile(r"[1-9][0-9]{8,15}[1-9]0{20,}")
"""A spreadsheet keeps the first fifteen digits or so of a number."""
_VARIANTS = {"x": "X", "j": "jigsaw", "k": "killer"}


def _grid(squares: str) -> Json:
    side = isqrt(len(squares))
    if strange := re.search(f"[^.1-{side}]", squares):
        row, column = divmod(strange.start(), side)
        raise BadInput(
            f"A square of a {side}×{side} Sudoku is a blank or a digit from 1 to {side}, "
            f"but row {row + 1}, column {column + 1} has {quoted(strange[0])}."
        )
    return {"grid": list(rows_of(squares, side))}


def _whole_grid(text: str) -> Json | None:
    squares = text.replace("\n", "")
    side = isqrt(len(squares))
    return _grid(squares) if side in BOXES and re.fullmatch(f"[1-{side}]{{{side * side}}}", squares) else None


def _line_fit(text: str) -> Fit:
    if len(text) < _SHORTEST_LINE or share_in(with_dots(text), _SQUARES + "-?xX") < 0.9:
        return Fit.NONE
    return Fit.LIKELY if len(text) in _LINE_LENGTHS else Fit.FAINT


def _read_line(text: str) -> Json:
    if _ROUNDED.fullmatch(text):
        raise BadInput("A spreadsheet has rounded the grid as a number: its later digits are all 0.")
    if len(text) not in _LINE_LENGTHS:
        lost_zeros = text.isdigit() and text[0] != "0" and len(text) < 81
        remark = " A spreadsheet may have dropped its leading zeros." * lost_zeros
        raise BadInput(f"A Sudoku line has 81 or 36 squares, not {len(text):,}.{remark}")
    return _grid(with_dots(text))


def _write_line(puzzle: Json) -> str:
    line = "".join(puzzle["grid"])
    if len(line) not in _LINE_LENGTHS:
        raise BadInput("Only a 9×9 or 6×6 Sudoku can be written as a line. Use the format rows.")
    return line


def _clashes(rows: list[str]) -> int:
    high, wide = BOXES[len(rows[0])]
    held = [
        (unit, digit)
        for row, digits in enumerate(rows)
        for column, digit in enumerate(digits)
        if digit != "."
        for unit in (("row", row), ("column", column), (row // high, column // wide))
    ]
    return len(held) - len(set(held))


def _rows_fit(text: str) -> Fit:
    rows = with_dots(text).split("\n")
    side = len(rows[0])
    if side not in BOXES or share_in(with_dots(text), _SQUARES) < 0.3:
        return Fit.NONE
    clashes = _clashes(rows)
    if len(rows) != side:
        return Fit.POSSIBLE if clashes <= _MOST_CLASHES and abs(len(rows) - side) == 1 else Fit.FAINT
    return Fit.LIKELY if not clashes else Fit.POSSIBLE if clashes <= _MOST_CLASHES else Fit.FAINT


def _read_rows(text: str) -> Json:
    rows = with_dots(text).split("\n")
    if len(rows) not in BOXES or len(rows) != len(rows[0]):
        raise BadInput(
            f"A Sudoku has 9 rows of 9 squares, 6 of 6 or 4 of 4, not {len(rows)} of {len(rows[0])}."
        )
    return _grid("".join(rows))


def _id_fit(text: str) -> Fit:
    game_id = GameId.of(text)
    if game_id is None or game_id.options.startswith(("i", "e")) or re.match(r"m\d", game_id.options):
        return Fit.NONE
    high, wide = game_id.size
    if game_id.square_count == (high * wide) ** 2:
        return Fit.LIKELY
    return Fit.POSSIBLE if max(high, wide) <= 4 or game_id.options[:1] in _VARIANTS else Fit.NONE


def _read_id(text: str) -> Json:
    game_id = GameId.of(text)
    assert game_id is not None
    # Letters after a "d" name the difficulty, so they do not indicate a variant.
    if variant := re.search("[xjk]", game_id.options.partition("d")[0]):
        raise BadInput(f"The game ID is of a {_VARIANTS[variant[0]]} Sudoku, which has other rules.")
    if game_id.size not in BOXES.values():
        high, wide = game_id.size
        raise BadInput(f"A Sudoku's boxes are 3x3, 2x3 (2 high and 3 wide) or 2x2, not {high}x{wide}.")
    squares = game_id.squares((game_id.size[0] * game_id.size[1]) ** 2)
    if number := re.search(r"\d\d+|0", squares):
        raise BadInput(f"The game ID has the clue {quoted(number[0])}. An underscore parts two clues.")
    return _grid(squares.replace("_", ""))


def _write_id(puzzle: Json) -> str:
    high, wide = BOXES[len(puzzle["grid"])]
    return f"{high}x{wide}:" + description_of(re.sub(r"(?<=\d)(?=\d)", "_", "".join(puzzle["grid"])))


FORMATS = (
    Format("line", "a Sudoku line", _line_fit, _read_line, _write_line, solution=_whole_grid),
    Format(
        "rows",
        "a Sudoku grid",
        _rows_fit,
        _read_rows,
        lambda puzzle: "\n".join(puzzle["grid"]),
        in_rows=True,
        solution=_whole_grid,
    ),
    Format("tatham", "a Solo game ID", _id_fit, _read_id, _write_id),
)
