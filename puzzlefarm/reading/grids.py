"""Finds where each grid starts and ends, in a run of rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from puzzlefarm.errors import BadInput
from puzzlefarm.formats import Fit
from puzzlefarm.reading.entries import Entry
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.rows import Row

LOOK_AHEAD = 64
"""Rows enough to hold two of the largest grids."""


def first_grid(rows: Sequence[Row], forms: Forms, follows_grid: bool) -> tuple[Entry | None, int]:
    """The grid that the rows start with, and how many of them it takes."""
    empty = len(list(takewhile(lambda row: row.is_empty, rows)))
    if empty == len(rows):
        return None, empty
    grids = {skipped: _likeliest(rows[skipped:], forms) for skipped in range(empty + 1)}

    def merit(skipped: int) -> tuple[Fit, bool, bool]:
        end = skipped + len(grids[skipped])
        ends_well = end == len(rows) or rows[end].is_empty or rows[end].gap > 0
        fit = _fit(grids[skipped], forms) if end > empty else Fit.NONE
        return fit, ends_well and end > empty, skipped >= follows_grid

    skipped = max(grids, key=merit) if empty else 0
    return _entry(grids[skipped], forms), skipped + len(grids[skipped])


def _likeliest(rows: Sequence[Row], forms: Forms) -> Sequence[Row]:
    """Blank lines part grids, but may also lie within one, or be missing between two."""
    paragraph = _paragraph(rows)
    side = _usual_width(paragraph)
    square = rows[:side]
    if len(paragraph) == side or len(square) < side or side < 2:
        return paragraph
    rest = rows[side:]
    if len(paragraph) > side:
        after = paragraph[side:]
        can_end_here = len(after) >= side or after[0].is_empty or len(after[0].squares) != side
        return square if can_end_here and _fit(square, forms) >= _fit(paragraph, forms) else paragraph
    can_end_here = not rest or rest[0].gap > _spacing(rows)
    alone, joined = _fit(paragraph, forms), _fit(square, forms)
    needed = max(alone, Fit.FAINT) if can_end_here else Fit.LIKELY
    return square if alone < Fit.LIKELY and joined >= needed else paragraph


def _spacing(rows: Sequence[Row]) -> int:
    """Some files have a blank line after every line."""
    return min((row.gap for row in rows[1:5]), default=0)


def _paragraph(rows: Sequence[Row]) -> Sequence[Row]:
    spacing = _spacing(rows)
    return [rows[0], *takewhile(lambda row: row.gap <= spacing, rows[1:])]


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(row.squares) for row in rows[:5]).most_common(1)[0][0]


def _text(rows: Sequence[Row]) -> str:
    return "\n".join(row.squares for row in rows)


def _ragged(rows: Sequence[Row]) -> Row | None:
    width = _usual_width(rows)
    return next((row for row in rows if len(row.squares) != width), None)


def _fit(rows: Sequence[Row], forms: Forms) -> Fit:
    return Fit.NONE if len(rows) < 2 or _ragged(rows) else forms.best(_text(rows))[0]


def _entry(rows: Sequence[Row], forms: Forms) -> Entry:
    line = rows[0].line
    if odd := _ragged(rows):
        usual = _usual_width(rows)
        return Entry(
            line, fault=f"Line {odd.line} has {len(odd.squares)} squares, but its grid is {usual} wide."
        )
    try:
        return Entry(line, forms.record(_text(rows) if len(rows) > 1 else rows[0].text.strip()))
    except BadInput as error:
        return Entry(line, fault=str(error))
