"""Splits the rows of CSV and TSV files with the csv module, and reads numbers as spreadsheets write them."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count

DELIMITERS = ",;\t|"

_WHOLE_NUMBER = re.compile(r"'?([0-9]{1,19})([.,]00?)?")
"""Three zeros after a point or a comma could be thousands."""
_EXACT_FLOATS = 2**53


def _fields(row: str, delimiter: str) -> list[str]:
    """Return the fields of one row, which has line breaks only inside quoted cells."""
    try:
        return [
            field.strip() for field in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
        ]
    except (csv.Error, StopIteration):
        return []


def column_names(row: str, delimiter: str) -> list[str]:
    """Return a header's names in lower case, with underscores for spaces. No two are the same."""
    names: dict[str, None] = {}
    for place, field in enumerate(_fields(row, delimiter), 1):
        name = "_".join(field.lower().split())
        names[name if name and name not in names else f"{name or 'column'} {place}"] = None
    return list(names)


def cells_of(row: str, delimiter: str, names: Sequence[str]) -> dict[str, str]:
    """Return a row's cells by the names of their columns. A line with no delimiter has none."""
    fields = _fields(row, delimiter)
    # R writes the rows' numbers with no name above them.
    if len(fields) == len(names) + 1 and fields[-1] and fields[0].isdigit():
        del fields[0]
    unnamed = (f"column {place}" for place in count(len(names) + 1))
    return dict(zip(chain(names, unnamed), fields, strict=False)) if len(fields) > 1 else {}


def is_one_row(text: str, delimiters: str) -> bool:
    """Return whether, by any of the delimiters, all the lines of the text make one row of valid CSV."""
    lines = text.split("\n")
    for delimiter in delimiters:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            if next(reader) and reader.line_num == len(lines):
                return True
    return False


def ends_in_a_cell(text: str, delimiters: str) -> bool:
    """Return whether the text ends inside a quoted cell, so that a quotation mark below would close it."""
    return '"' in text and is_one_row(text + '\n"', delimiters)


def whole_number(value: object) -> int | None:
    """Return the whole number that a cell or a JSON value holds, or None.

    Example:
        >>> [whole_number(value) for value in (7, 7.0, "7", "7.0", "7,00", "7.5", "7,000", True)]
        [7, 7, 7, 7, 7, None, None, None]
    """
    if isinstance(value, str):
        digits = _WHOLE_NUMBER.fullmatch(value.strip())
        if digits and (not digits[2] or int(digits[1]) < _EXACT_FLOATS):
            return int(digits[1])
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_FLOATS:
        return int(value)
    return value if type(value) is int else None
