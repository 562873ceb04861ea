"""Reads lines that each hold a whole puzzle, alone or in a table, perhaps with a solution or a remark."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.files.sheets import DELIMITERS, cells_of, column_names, whole_number
from puzzlefarm.formats import Fit
from puzzlefarm.models import Json
from puzzlefarm.reading.entries import BESIDE, Entry
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.rows import BLANK, squares_of

_PUZZLE_COLUMNS = {"puzzle", "puzzles", "quiz", "quizzes", "question", "grid", "game_id", "sudoku", "regions"}
_SOLUTION_COLUMNS = {"solution", "solutions", "answer", "solved"}
_JSON_COLUMNS = ("puzzle", "solution", "grade", "position")
_TEXT_COLUMNS = ("game", "recipe", "share")
_SCIENTIFIC = re.compile(r"(?<![\w.])\d([.,]\d+)?e\+?([2-9]\d|1[5-9])(?![\w.])", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[\s,;|]+|:(?<=[\d._*-]{30}:)|:(?=[\d._*-]{30})")
_ADDRESS = re.compile(r"[a-z]\.[a-z]{2,9}/", re.IGNORECASE)
_REMARK = re.compile(r"(\s#|\s//|(?<=[\d._*]{30})#).*", re.DOTALL)
_WRAPPING = "\"'=`“”‘’"
_LONGEST_ROW = 30


class Header(NamedTuple):
    """A table's delimiter and the names of its columns."""

    delimiter: str
    names: Sequence[str]

    @classmethod
    def of(cls, text: str) -> "Header | None":
        """Return the line's header, or None. A data row may say "sudoku" too, but has longer numbers."""
        for delimiter in "" if re.match(r"[\s\"]*\d", text) else DELIMITERS:
            names = column_names(text, delimiter)
            known = len(_PUZZLE_COLUMNS.intersection(names)) + len({"date", "level"}.intersection(names))
            if len(names) > 1 and known > bool(re.search(r"\d\d", text)):
                return cls(delimiter, names)
        return None


def entry_in_line(line: int, text: str, header: Header | None, forms: Forms) -> Entry | None:
    """Return the line's entry, or None if it holds no whole puzzle, not even a damaged one."""
    cells = cells_of(text, *header) if header else {}
    try:
        if cells.get("puzzle", "").startswith("{"):
            record: Json | None = _exported_record(cells)
        else:
            record = _record_in_columns(cells, forms) or _record_in_words(text, forms)
    except BadInput as error:
        return Entry(line, fault=str(error))
    if record is None:
        return None
    used = {"game", *record, *record["puzzle"], *_PUZZLE_COLUMNS}
    rest = {name: cell for name, cell in cells.items() if cell and name not in used}
    rest = {name: cell for name, cell in rest.items() if not _is_puzzle(cell, forms)}
    # Only a line that is spaced out by squares or rows has a last word that is not in it.
    words = [] if cells or not _BETWEEN_WORDS.search(text) else list(_words(text))
    if len(words) > 1 and words[-1] in text and not all(map(forms.is_of_any_game, words)):
        rest[BESIDE] = text
    return Entry(line, record, cells=rest)


def _is_puzzle(cell: str, forms: Forms) -> bool:
    return len(cell) > _LONGEST_ROW and forms.best(cell)[0] is Fit.LIKELY


def _record_in_words(text: str, forms: Forms) -> Json | None:
    bare = _REMARK.sub("", text)
    _refuse_scientific(bare)
    record = _record_among(_candidates(bare, forms), forms)
    if record is None and re.search(r"\s#\d", text):
        return _record_among(_candidates(text, forms), forms)
    return record


def _candidates(text: str, forms: Forms) -> list[str]:
    return [word for word in _words(text) if forms.is_of_any_game(word)]


def _words(text: str) -> Iterator[str]:
    parts = ([part] if _ADDRESS.search(part) else part.split("/") for part in _BETWEEN_WORDS.split(text))
    words = [word for part in chain.from_iterable(parts) if (word := part.strip(_WRAPPING))]
    yield from words
    # A line may be spaced out by squares or by rows. Other words must stay apart, or a rating would
    # make up for a square that is missing.
    if len(words) > 1 and len(set(map(len, words))) == 1 and len(words[0]) < _LONGEST_ROW:
        yield squares_of(text) if len(words[0]) == 1 else "".join(words)


def _refuse_scientific(text: str) -> None:
    if number := _SCIENTIFIC.search(text):
        raise BadInput(
            f"A spreadsheet has turned the grid into the number {number[0]}, and its digits are lost. "
            f"Take the first copy again, as a text column or with {BLANK!r} for blanks."
        )


def _record_among(words: Sequence[str], forms: Forms, titles: Sequence[str] = ()) -> Json | None:
    """Return the record of the one puzzle among these words, with any solution as its claim."""
    if not words:
        return None
    solutions = {word: solution for word in words if (solution := _solution(word, forms))}
    puzzles = [word for word in words if word not in solutions]
    if not puzzles:
        return forms.record(words[0])
    fit = max(forms.best(word)[0] for word in puzzles)
    record, *others = [forms.record(word, titles) for word in puzzles if forms.best(word)[0] == fit]
    if any(other != record for other in others):
        raise BadInput("The line holds several puzzles. Keep one, or give its column the header `puzzle`.")
    return record | {"solution": next(iter(solutions.values()))} if solutions else record


def _solution(text: str, forms: Forms) -> Json | None:
    readers = [form.format.solution for form in forms.best(text)[1] if form.format.solution]
    return next(filter(None, (read(text) for read in readers)), None)


def _record_in_columns(cells: dict[str, str], forms: Forms) -> Json | None:
    answers = [cell for name, cell in cells.items() if name in _SOLUTION_COLUMNS and cell]
    named = [(name, cell) for name, cell in cells.items() if name in _PUZZLE_COLUMNS]
    _refuse_scientific(" ".join([*answers, *(cell for _, cell in named)]))
    texts = next(filter(None, (_texts_in(cell, forms) for _, cell in named)), [])
    claims = [text for cell in answers for text in _texts_in(cell, forms)]
    record = _record_among(
        texts, forms, [f"{name}: {cell}" for name, cell in cells.items() if cell.isdigit()]
    )
    if record is None:
        if named and (claims or cells.get("date")):
            raise BadInput(f"The column {quoted(named[0][0])} holds no puzzle, but {quoted(named[0][1])}.")
        return None
    if not any(form.format.solution for form in forms.best(texts[0])[1]):
        return record
    taken = set(texts)
    others = [text for cell in cells.values() for text in _texts_in(cell, forms) if text not in taken]
    solution = next(filter(None, (_solution(text, forms) for text in claims or others)), None)
    # A column of "solutions" may just count them.
    if solution is None and (claims or cells.get("solution")) and not _solution(texts[0], forms):
        raise BadInput(f"The solution's column holds no whole solution, but {quoted(answers[0])}.")
    return record | {"solution": solution} if solution else record


def _texts_in(cell: str, forms: Forms) -> list[str]:
    """Return the texts in a cell that could be puzzles: either one grid of several rows, or its words."""
    rows = [squares_of(row) for row in re.split(r"[\n/]", cell.strip(_WRAPPING))]
    grid = "\n".join(filter(None, rows))
    if len(set(map(len, grid.split()))) == 1 and "\n" in grid and forms.best(grid)[0]:
        return [grid]
    return _candidates(cell, forms)


def _exported_record(cells: dict[str, str]) -> Json:
    """Read a row that `--format csv` wrote."""
    record: Json = {key: cells[key].removeprefix("'") for key in _TEXT_COLUMNS if cells.get(key)}
    # A spreadsheet rounds a long seed, but the share code has it too.
    if (seed := whole_number(cells.get("seed"))) is not None or "share" in record:
        record["seed"] = seed
    for key in filter(cells.get, _JSON_COLUMNS):
        with suppress(ValueError, RecursionError):
            record[key] = json.loads(cells[key])
        if key not in record:
            raise BadInput(f"The column {key!r} does not hold valid JSON.")
    return record
