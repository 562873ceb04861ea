"""Classifies the lines that are not JSON as whole puzzles, rows of grids, titles or comments."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from puzzlefarm.files.decoding import normalised
from puzzlefarm.files.sheets import DELIMITERS, ends_in_a_cell, is_one_row
from puzzlefarm.reading.entries import LONGEST_RECORD, TOO_LONG, Entry
from puzzlefarm.reading.grids import LOOK_AHEAD, first_grid
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.rows import SHEET_ERROR, GridRow, is_rule, squares_of
from puzzlefarm.reading.tables import Header, entry_in_line

log = logging.getLogger(__name__)

_COMMENT = re.compile(r"""\s*"?(#|//|%|```|;\s*[^\W\d_]{2}[^;]*$|--\s+[^\W\d_])""")
_NUMBERED = re.compile(r'"?#\d{0,9}"?[,;\t]|#\d{1,9}:? ')
_MEANT_AS_PUZZLE = re.compile(r"[^\W_]{30}|\?[a-z]{3,20}/\d")
"""A word that is too long for a title, or a puzz.link address of some other game."""
_MOST_TITLE_LINES = 40
_MOST_LINES_IN_A_CELL = 40


class TextReader:
    """Turns lines of text into entries, holding back the rows of a grid until its end is known.

    Words are accepted as a title only above the first puzzle or next to a grid. Elsewhere they are reported,
    because they may be a damaged puzzle.
    """

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._header: Header | None = None
        self._rows: list[GridRow] = []
        self._undecided: GridRow | None = None
        """A line of letters: the next line shows whether it is a title or a row."""
        self._titles: list[GridRow] = []
        self._dashes: deque[GridRow] = deque(maxlen=LOOK_AHEAD)
        """Lines of dashes, which are dividers unless the rows next to them have dashes for blanks."""
        self._unclosed: list[tuple[int, str]] = []
        """The lines of a table's row, collected while a quoted cell is still open."""
        self._last: object = None
        self._has_logged_solution = False
        self._gap = 0
        self._at_top, self._after_grid = True, False

    def read(self, line: int, text: str | None) -> Iterator[Entry]:
        """Take one line, or None for a line that was too long, and yield the entries that it completes."""
        return self._without_solutions(self._classify(line, text))

    def finish(self, before_json: bool = False) -> Iterator[Entry]:
        """Yield the entries that are still held back, at the end of the file or before JSON."""
        return self._without_solutions(self._finish(before_json))

    def _without_solutions(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Drop a grid that solves the puzzle above it, since some programs print both."""
        for entry in entries:
            last, self._last = self._last, entry.value
            record = entry.value
            if not (isinstance(last, dict) and isinstance(record, dict) and self._forms.solves(record, last)):
                yield entry
            elif not self._has_logged_solution:
                self._has_logged_solution = True
                log.info("Line %d solves the puzzle above it. Such grids are passed over.", entry.line)

    def _classify(self, line: int, text: str | None) -> Iterator[Entry]:
        if text is None:
            yield from self._emit_line_entry(Entry(line, fault=TOO_LONG))
            return
        self._unclosed.append((line, normalised(text)))
        lines = [text for _, text in self._unclosed]
        joined, delimiters = "\n".join(lines), self._header.delimiter if self._header else DELIMITERS
        # A stray quotation mark must not swallow the puzzles below it.
        is_stray = len(lines) > 1 and self._holds_puzzle(lines[-1].partition('"')[0])
        if is_stray or len(lines) > _MOST_LINES_IN_A_CELL or len(joined) > LONGEST_RECORD:
            yield from self._read_held_lines()
        elif _COMMENT.match(joined) or not ends_in_a_cell(joined, delimiters):
            is_row = len(lines) > 1 and is_one_row(joined, delimiters)
            if is_row and (self._header or Header.of(joined) or any(map(self._holds_puzzle, lines))):
                self._unclosed = [(self._unclosed[0][0], joined)]
            yield from self._read_held_lines()

    def _finish(self, before_json: bool) -> Iterator[Entry]:
        yield from self._read_held_lines()
        yield from self._end_rows()
        yield from self._end_titles(allowed=self._after_grid and not before_json)
        self._at_top = self._after_grid = False

    def _holds_puzzle(self, text: str) -> bool:
        return entry_in_line(0, text, self._header, self._forms) is not None

    def _read_held_lines(self) -> Iterator[Entry]:
        lines, self._unclosed = self._unclosed, []
        for line, text in lines:
            yield from self._read(line, text)

    def _read(self, line: int, text: str) -> Iterator[Entry]:
        squares = squares_of(text)
        if not squares:
            self._gap += 1
            return
        if is_rule(text) and not squares.strip("-") and "+" not in text:
            self._dashes.append(GridRow(line, text, squares, self._gap))
        elif self._is_comment(text) or is_rule(text):
            return
        elif entry := entry_in_line(line, text, self._header, self._forms):
            yield from self._emit_line_entry(entry)
        elif header := Header.of(text):
            yield from self._end_rows()
            yield from self._end_titles(allowed=self._at_top or self._after_grid)
            self._header, self._at_top = header, False
        elif _MEANT_AS_PUZZLE.search(text):
            yield from self._emit_line_entry(Entry(line, fault=self._forms.why_unknown(text.strip())))
        else:
            yield from self._add(GridRow(line, text, squares, self._gap))
        self._gap = 0

    def _is_comment(self, text: str) -> bool:
        """Tell comments from table rows that start like one, with #7 or a spreadsheet's #N/A."""
        if not _COMMENT.match(text) or SHEET_ERROR.match(text):
            return False
        return not (_NUMBERED.match(text) and (self._holds_puzzle(text) or Header.of(text)))

    def _emit_line_entry(self, entry: Entry) -> Iterator[Entry]:
        yield from self._end_rows()
        yield from self._end_titles(allowed=self._at_top or self._after_grid)
        self._at_top = self._after_grid = False
        yield entry

    def _add(self, row: GridRow) -> Iterator[Entry]:
        blank_rows, gap = self._blank_rows(row)
        row = replace(row, gap=row.gap + gap)
        yield from self._decide(row)
        for blank in blank_rows:
            yield from self._add_row(blank)
        if row.is_wordy or row.sizes or (row.is_label and (row.gap or not self._rows)):
            self._undecided = row
        else:
            yield from self._add_row(row)

    def _blank_rows(self, *below: GridRow) -> tuple[list[GridRow], int]:
        """Return the held lines of dashes that are rows, and the number of blank lines above the others."""
        widths = {len(one.squares) for one in (*self._rows[-2:], *below) if "-" in one.squares}
        rows = [one for one in self._dashes if len(one.squares) in widths]
        gap = sum(one.gap for one in self._dashes if len(one.squares) not in widths)
        self._dashes.clear()
        return rows, gap

    def _decide(self, below: GridRow | None) -> Iterator[Entry]:
        """Classify the undecided line as a row or a title, now that the line below it is known."""
        row, self._undecided = self._undecided, None
        if row is None:
            return
        above = self._rows[-1] if self._rows else None
        if _belongs_to_grid(row, above, below):
            yield from self._add_row(row)
        else:
            yield from self._end_rows()
            self._titles.append(row)
            if len(self._titles) > _MOST_TITLE_LINES:
                yield from self._end_titles(allowed=False)

    def _add_row(self, row: GridRow) -> Iterator[Entry]:
        self._rows.append(row)
        if len(self._rows) > LOOK_AHEAD:
            yield from self._take_grid()

    def _end_rows(self) -> Iterator[Entry]:
        yield from self._decide(None)
        self._rows += self._blank_rows()[0]
        while self._rows:
            yield from self._take_grid()

    def _take_grid(self) -> Iterator[Entry]:
        titles = [title.text for title in self._titles]
        entry, taken = first_grid(self._rows, self._forms, self._after_grid and not titles, titles)
        del self._rows[:taken]
        if entry:
            yield from self._end_titles(allowed=taken > 1 or self._after_grid)
            self._at_top, self._after_grid = False, taken > 1
            yield entry

    def _end_titles(self, allowed: bool) -> Iterator[Entry]:
        titles, self._titles = self._titles, []
        for title in () if allowed else titles:
            yield Entry(title.line, fault=self._forms.why_unknown(title.text.strip()))


def _belongs_to_grid(row: GridRow, above: GridRow | None, below: GridRow | None) -> bool:
    """Return whether a line that could be a title is a row, perhaps damaged, of the grid next to it."""
    width = len(row.squares)
    if row.sizes and below and len(below.squares) in row.sizes and len(below.squares) != width:
        return False
    if row.sizes and (not row.is_label or (above and not row.gap)):
        return True
    if not row.is_wordy:
        return below is None or (len(below.squares) == width and not row.is_in_words)
    if row.is_in_words:
        return False
    beside = [one for one in (above, below) if one and not one.is_in_words]
    is_not_a_word = not row.squares.isalpha() or len(set(row.squares)) == 1
    if any(len(one.squares) == width and (one.is_wordy or is_not_a_word) for one in beside):
        return True
    return below is not None and row.gap == below.gap == 0 and sum(one.is_wordy for one in beside) == 2
