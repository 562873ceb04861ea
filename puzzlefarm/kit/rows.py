"""Boards that are written as rows of characters, top first."""

from collections.abc import Iterable

from puzzlefarm.kit.cells import Cell

Rows = tuple[str, ...]


def rows_of(text: str, width: int) -> Rows:
    return tuple([text[start : start + width] for start in range(0, len(text), width)])


def check_rows(rows: Rows, alphabet: str, in_words: str, sides: range) -> None:
    """Raises `ValueError`, for a model to report, unless they make a rectangle of these characters."""
    width = len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        place, row = next((place, row) for place, row in enumerate(rows, 1) if len(row) != width)
        raise ValueError(f"row {place} has {len(row)} squares, but the first has {width}")
    if len(rows) not in sides or width not in sides:
        raise ValueError(f"a board is {sides[0]} to {sides[-1]} squares each way, not {len(rows)}×{width}")
    if strange := "".join(rows).strip(alphabet):
        raise ValueError(f"a square is {in_words}, not {strange[0]!r}")


def check_cells(cells: Iterable[Cell], height: int, width: int, kind: type[Exception] = ValueError) -> None:
    """Raises `kind` for the first cell that is off the board."""
    for row, column in cells:
        if not (0 <= row < height and 0 <= column < width):
            raise kind(f"the cell [{row}, {column}] is off the board of {height} rows and {width} columns")
