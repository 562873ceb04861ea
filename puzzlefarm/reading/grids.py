"""Finds where each grid starts and ends in a run of rows."""

import logging
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from puzzlefarm.errors import BadInput
from puzzlefarm.formats import Fit
from puzzlefarm.reading.entries import ABOVE, Entry
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.rows import BLANK, MOST_FILLED_SQUARES, MOST_SQUARES, GridRow

log = logging.getLogger(__name__)

_LONGEST_SIDE = 32
"""The reader does not solve a larger grid than this to find its end."""
LOOK_AHEAD = 2 * _LONGEST_SIDE
"""This many rows can hold two of the largest grids."""


class _AmbiguousEnd(Exception):
    """A grid could end with either of two rows."""

    def __init__(self, sooner: GridRow, later: GridRow) -> None:
        self.sooner, self.later = sooner, later


def first_grid(
    rows: Sequence[GridRow], forms: Forms, follows_grid: bool, titles: Sequence[str]
) -> tuple[Entry | None, int]:
    """Return the entry for the first grid in the rows, if there is one, and the number of rows used."""
    empty = len(list(takewhile(lambda row: row.is_empty, rows)))
    if empty == len(rows):
        return None, empty
    grids, ambiguity = {}, None
    for skipped in range(empty + 1):
        try:
            grids[skipped] = _likeliest(rows[skipped:], forms)
        except _AmbiguousEnd as raised:
            ambiguity = raised
    if ambiguity and not any(
        len(one) == _usual_width(one) and _is_solved(one, forms) for one in grids.values()
    ):
        ends = f"line {ambiguity.sooner.line} or line {ambiguity.later.line}"
        fault = f"The grid could end on {ends}. Put a title between the grids."
        return Entry(rows[empty].line, fault=fault), rows.index(ambiguity.later) + 1

    def rank(skipped: int) -> tuple[Fit, bool, bool, bool]:
        end = skipped + len(grids[skipped])
        ends_well = end == len(rows) or rows[end].is_empty or rows[end].gap > 0
        fit = _fit(grids[skipped], forms) if end > empty else Fit.NONE
        is_solved = end > empty and _is_solved(grids[skipped], forms)
        return fit, is_solved, ends_well and end > empty, skipped >= follows_grid

    skipped = max(grids, key=rank) if empty else 0
    return _entry(grids[skipped], forms, titles), skipped + len(grids[skipped])


def _likeliest(rows: Sequence[GridRow], forms: Forms) -> Sequence[GridRow]:
    """Return the first grid's likeliest rows. Blank lines usually separate grids, but not reliably."""
    paragraph = _paragraph(rows)
    side = _usual_width(paragraph)
    if first := _first_of_several(paragraph, side, forms):
        return first
    square, rest = rows[:side], rows[side:]
    if not len(paragraph) < len(square) == side:
        return paragraph
    can_end_here = not rest or rest[0].gap > _spacing(rows)
    alone, joined = _fit(paragraph, forms), _fit(square, forms)
    needed = max(alone, Fit.FAINT) if can_end_here else Fit.LIKELY
    return square if alone < Fit.LIKELY and joined >= needed else paragraph


def _first_of_several(paragraph: Sequence[GridRow], side: int, forms: Forms) -> Sequence[GridRow] | None:
    """Return the first of several grids that have no blank line between them, or None if there is one grid.

    Each possible end is tested by solving the rows above it.
    """
    ends = _possible_ends(paragraph, side)
    if len(ends) == 1:
        return None
    solved = [end for end in ends if _is_solved(paragraph[:end], forms)]
    # Part of a grid, or two grids together, can have one solution by chance. So the rest must be a grid too.
    confirmed = [end for end in solved if _starts_with_grid(paragraph[end:], side, forms)]
    rivals = [end for end in confirmed[1:] if not paragraph[end - 1].is_empty]
    if rivals and confirmed[0] != side:
        raise _AmbiguousEnd(paragraph[confirmed[0] - 1], paragraph[rivals[0] - 1])
    if confirmed:
        return paragraph[: confirmed[0]]
    if solved:
        return paragraph[: solved[0]]
    is_square = side in ends and _fit(paragraph[:side], forms) > _fit(paragraph, forms)
    return paragraph[:side] if is_square else None


def _starts_with_grid(rows: Sequence[GridRow], side: int, forms: Forms) -> bool:
    rest = list(dropwhile(lambda row: row.is_empty, rows))
    return not rest or any(_is_solved(rest[:end], forms) for end in _possible_ends(rest, side))


def _possible_ends(rows: Sequence[GridRow], side: int) -> list[int]:
    """Return where a grid could end: where it is square, at each empty row, and at the last row."""
    after = rows[side:]
    may_be_square = side > 1 and (len(after) >= side or not after or after[0].is_empty or _ragged_row(rows))
    empty = [end for end in range(1, len(rows)) if rows[end].is_empty and not rows[end - 1].is_empty]
    return list(dict.fromkeys([side] * bool(may_be_square and len(rows) >= side) + empty + [len(rows)]))


def _is_solved(rows: Sequence[GridRow], forms: Forms) -> bool:
    filled = sum(not row.is_empty for row in rows)
    if filled < 2 or max(len(rows), len(rows[0].squares)) > _LONGEST_SIDE or _ragged_row(rows):
        return False
    return forms.is_uniquely_solvable(_text(rows))


def _spacing(rows: Sequence[GridRow]) -> int:
    """Return the usual number of blank lines between rows, since some files are double-spaced."""
    return min((row.gap for row in rows[1:5]), default=0)


def _paragraph(rows: Sequence[GridRow]) -> Sequence[GridRow]:
    """Return the rows up to the first gap that is wider than usual."""
    spacing = _spacing(rows)
    return [rows[0], *takewhile(lambda row: row.gap <= spacing, rows[1:])]


def _usual_width(rows: Sequence[GridRow]) -> int:
    widths = [len(row.squares) for row in rows[:5]]
    return max(widths, key=widths.count)


def _text(rows: Sequence[GridRow]) -> str:
    return "\n".join([row.squares for row in rows])


def _ragged_row(rows: Sequence[GridRow]) -> GridRow | None:
    """Return the first row that does not have the usual width, or None."""
    width = _usual_width(rows)
    return next((row for row in rows if len(row.squares) != width), None)


def _fit(rows: Sequence[GridRow], forms: Forms) -> Fit:
    if len(rows) < 2 or _ragged_row(rows) or any(row.is_too_long for row in rows):
        return Fit.NONE
    return forms.best(_text(rows))[0]


def _without_margins(rows: Sequence[GridRow], forms: Forms) -> str:
    """Return the grid's text without the empty rows and columns that a spreadsheet may have around it."""
    filled = [at for at, row in enumerate(rows) if not row.is_empty]
    inner = rows[filled[0] : filled[-1] + 1]
    if any(BLANK in row.text for row in rows):
        return _text(inner)
    width, side = len(rows[0].squares), len(rows)
    left = width - max(len(row.squares.lstrip(BLANK)) for row in rows)
    right = max(len(row.squares.rstrip(BLANK)) for row in rows)
    tight = "\n".join(row.squares[left:right] for row in inner)
    # Most grids are square, so the empty edges that make one so belong to it.
    starts = range(max(right - side, 0), min(left, width - side) + 1)
    squares = ["\n".join(row.squares[start : start + side] for row in rows) for start in starts]
    squares = list(dict.fromkeys(squares + [tight] * (len(inner) == right - left)))
    if sum(forms.best(square)[0] is Fit.LIKELY for square in squares) > 1:
        raise BadInput(
            "The empty rows or columns around the grid may be part of it. Write '.' in its blanks."
        )
    best = max([*squares, tight], key=lambda text: forms.best(text)[0])
    if best == tight and len(inner) - 1 == right - left and len(filled) < len(inner):
        log.warning("Line %d: the grid would be square without one of its empty rows.", rows[0].line)
    return best if forms.best(best)[0] > Fit.FAINT else _text(rows)


def _entry(rows: Sequence[GridRow], forms: Forms, titles: Sequence[str]) -> Entry:
    line = rows[0].line
    if odd := _ragged_row(rows):
        fault = f"Line {odd.line} has {len(odd.squares)} squares, but its grid is {_usual_width(rows)} wide."
        return Entry(line, fault=fault)
    if len(rows) > 1 and any(row.is_too_long for row in rows):
        limit = f"{MOST_SQUARES:,} squares, of which {MOST_FILLED_SQUARES} may be filled"
        return Entry(line, fault=f"A row of a grid has at most {limit}.")
    try:
        text = _without_margins(rows, forms) if len(rows) > 1 else rows[0].text.strip()
        return Entry(line, forms.record(text, titles), cells={ABOVE: titles[-1]} if titles else {})
    except BadInput as error:
        return Entry(line, fault=str(error))
