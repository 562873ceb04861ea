"""Reads and writes Sudoku's text formats: one line, rows, web addresses and the game IDs of Tatham's Solo."""

import re
from math import isqrt

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import Fit, Format, share_in, with_any_blank
from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE
from puzzlefarm.games.sudoku.model import BLANK, DIGITS
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.tatham import GameId, description_of
from puzzlefarm.models import Json
from puzzlefarm.puzzlink import Address, address_of_squares, puzzlink_format, squares_in

_LINE_LENGTHS = (81, 36)
"""A line of 16 squares could not be told from a row of another game."""
_SQUARES = BLANK + DIGITS
_SHORTEST_LINE = 30
_MOST_CLASHES = 6
"""A grid with more clashing clues than this is unlikely to be a Sudoku."""
_ROUNDED = re.compile(r"[1-9][0-9]{8,15}[1-9]0{20,}")
"""A spreadsheet keeps the first fifteen digits or so of a number."""
_VARIANTS = {"x": "X", "j": "jigsaw", "k": "killer"}
_LARGER_SIDES = (10, 12, 15, 16, 20, 25)
_LINK = re.compile(r"[a-z]\.[a-z]{2,9}/(?P<page>\S{0,200}?)(?<=[/=#?])(?P<squares>[0-9._*]{36,}+(?!\w)|S9B)")
"""Solvers on the web take the squares in their address, as SudokuWiki does after "bd="."""
_VARIANT_PAGE = re.compile("sudoku-?x|x-?sudoku|jig|killer|windoku|colou?r|diagonal|str8ts|kenken|kendoku")


def grid_of(squares: str) -> Json:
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
    return (
        grid_of(squares) if side in BOXES and re.fullmatch(f"[1-{side}]{{{side * side}}}", squares) else None
    )


def _is_larger(squares: str) -> bool:
    """Return whether these look like the squares of a Sudoku that is too large, with letters for clues."""
    side = isqrt(len(squares))
    if side not in _LARGER_SIDES or side * side != len(squares) or not re.fullmatch(r"[\w.*-]+", squares):
        return False
    # Regions repeat their names in a row, and a smaller Sudoku with margins has only nine kinds of clue.
    clues = [re.sub("[-.0_*]", "", row) for row in rows_of(squares, side)]
    return all(len(set(row)) == len(row) for row in clues) and len(set("".join(clues))) > LONGEST_SIDE


def _too_large(side: int) -> BadInput:
    largest = f"{LONGEST_SIDE}×{LONGEST_SIDE}"
    return BadInput(f"The largest size of a Sudoku is {largest}, but this is {side}×{side}.")


def _line_fit(text: str) -> Fit:
    if _is_larger(text):
        return Fit.POSSIBLE
    if len(text) < _SHORTEST_LINE or share_in(with_any_blank(text), _SQUARES + "-?xX") < 0.9:
        return Fit.NONE
    return Fit.LIKELY if len(text) in _LINE_LENGTHS else Fit.FAINT


def _read_line(text: str) -> Json:
    if _ROUNDED.fullmatch(text):
        raise BadInput("A spreadsheet has rounded the grid as a number: its later digits are all 0.")
    if _is_larger(text):
        raise _too_large(isqrt(len(text)))
    if len(text) not in _LINE_LENGTHS:
        lost_zeros = text.isdigit() and text[0] != "0" and len(text) < 81
        remark = " A spreadsheet may have dropped its leading zeros." * lost_zeros
        raise BadInput(f"A Sudoku line has 81 or 36 squares, not {len(text):,}.{remark}")
    return grid_of(with_any_blank(text))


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
    rows = with_any_blank(text).split("\n")
    side = len(rows[0])
    if len(rows) == side and _is_larger("".join(rows)):
        return Fit.LIKELY
    if side not in BOXES or share_in(with_any_blank(text), _SQUARES) < 0.3:
        return Fit.NONE
    clashes = _clashes(rows)
    if len(rows) != side:
        return Fit.POSSIBLE if clashes <= _MOST_CLASHES and abs(len(rows) - side) == 1 else Fit.FAINT
    return Fit.LIKELY if not clashes else Fit.POSSIBLE if clashes <= _MOST_CLASHES else Fit.FAINT


def _read_rows(text: str) -> Json:
    rows = with_any_blank(text).split("\n")
    if len(rows) == len(rows[0]) > LONGEST_SIDE:
        raise _too_large(len(rows))
    if len(rows) not in BOXES or len(rows) != len(rows[0]):
        raise BadInput(
            f"A Sudoku has 9 rows of 9 squares, 6 of 6 or 4 of 4, not {len(rows)} of {len(rows[0])}."
        )
    return grid_of("".join(rows))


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
        if high * wide > LONGEST_SIDE:
            raise _too_large(high * wide)
        raise BadInput(f"A Sudoku's boxes are 3x3, 2x3 (2 high and 3 wide) or 2x2, not {high}x{wide}.")
    squares = game_id.squares((game_id.size[0] * game_id.size[1]) ** 2)
    if number := re.search(r"\d\d+|0", squares):
        raise BadInput(f"The game ID has the clue {quoted(number[0])}. An underscore parts two clues.")
    return grid_of(squares.replace("_", ""))


def _write_id(puzzle: Json) -> str:
    high, wide = BOXES[len(puzzle["grid"])]
    return f"{high}x{wide}:" + description_of(re.sub(r"(?<=\d)(?=\d)", "_", "".join(puzzle["grid"])))


def _read_address(address: Address) -> Json:
    if address.width != address.height or address.width not in BOXES:
        raise BadInput(f"A Sudoku is 9×9, 6×6 or 4×4, not {address.height}×{address.width}.")
    return grid_of(squares_in(address))


def _link_fit(text: str) -> Fit:
    link = _LINK.search(text)
    return Fit.NONE if link is None else Fit.LIKELY if len(link["squares"]) == 81 else Fit.POSSIBLE


def _read_link(text: str) -> Json:
    link = _LINK.search(text)
    assert link is not None
    if variant := _VARIANT_PAGE.search(link["page"].lower()):
        raise BadInput(f"The link's page has {variant[0]!r} in its name, so its puzzle has other rules.")
    if link["squares"] == "S9B":
        raise BadInput("The link has SudokuWiki's packed board, which is not read. Export the 81 squares.")
    return _read_line(link["squares"])


def _write_link(puzzle: Json) -> str:
    if len(puzzle["grid"]) != LONGEST_SIDE:
        raise BadInput("SudokuWiki takes only a 9×9 Sudoku. Use the format puzzlink.")
    return "https://www.sudokuwiki.org/sudoku.htm?bd=" + "".join(puzzle["grid"]).replace(BLANK, "0")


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
    puzzlink_format(
        "a Sudoku", ["sudoku"], LONGEST_SIDE, _read_address, lambda puzzle: address_of_squares(puzzle["grid"])
    ),
    Format("sudokuwiki", "a link to a Sudoku", _link_fit, _read_link, _write_link),
)
