"""Interprets one line of a file as a row of a grid."""

import re
from dataclasses import dataclass
from functools import cached_property

BLANK = "."
MOST_SQUARES = 16_384
"""The limit for one row. A spreadsheet has this many columns, and may save them all."""
MOST_FILLED_SQUARES = 200
SHEET_ERROR = re.compile(r'(^|[,;\t])"?(#(N/A|DIV/0!|[A-Z]{3,5}[!?])|NaN)"?([,;\t]|$)')
"""A cell whose formula failed. Its line is a damaged row, and never a comment or a title."""

_REMARK = re.compile(r"\s(#|//).*")
_RULE = re.compile(r"(?=.*(-{2}|={2}|[─━═]|-\s*[-+]))[-=+|*.:'\s,;\"─-╿]+")
_SEPARATORS = re.compile(r"[\s,;|+!\"│┃║]+")
_WORD = re.compile(r"[^\W\d_]{3}")
_TITLE_CASE = re.compile(r"[A-Z][a-z]{2,}|\d-[A-Za-z]{4}")
_FEWEST_FIELDS = 3
_NUMBERED_REGIONS = re.compile(r"\s*([12]?[0-9]|[.-])((\s*[,;]\s*|\s+)([12]?[0-9]|[.-])){9,24}[\s,;]*")
"""On a board of ten or more, a region's number or a clue may have two digits."""
_NUMERALS = {str(number): numeral for number, numeral in enumerate("0123456789ABCDEFGHIJKLMNOPQRST")}
_SIZES = re.compile(r"(\d\d?)( +|[,;\t])(\d\d?)(\2\d{1,3})?")
_LABEL = re.compile(
    r"(n[or]\.? *)?\d{1,4}[.):]?|\d\d?( *[x×] *| +)\d\d?|\d{1,4}([-/])\d\d?\3\d{1,4}|\d ?★", re.IGNORECASE
)


@dataclass(frozen=True)
class GridRow:
    line: int
    text: str
    """The line as it is in the file."""
    squares: str
    gap: int
    """The number of blank lines above the row."""

    @cached_property
    def is_empty(self) -> bool:
        """Whether this is a spreadsheet's empty row, which may be inside a grid or between two."""
        return not _SEPARATORS.sub("", self.text)

    @cached_property
    def is_too_long(self) -> bool:
        """Whether it is past the limits that keep the search for a grid's end short."""
        filled = len(self.squares) - self.squares.count(BLANK)
        return len(self.squares) > MOST_SQUARES or filled > MOST_FILLED_SQUARES

    @property
    def is_wordy(self) -> bool:
        """Whether the row has enough letters to be a title. It may still be a row of lettered regions."""
        letters = sum(map(str.isalpha, self.squares))
        blanks = sum(map(self.squares.count, "._*"))
        has_word = _WORD.search(self.squares) and not _NUMBERED_REGIONS.fullmatch(self.text)
        has_word = has_word and not SHEET_ERROR.search(self.text)
        return bool(has_word) and (2 * letters >= len(self.squares) or blanks < 2)

    @property
    def is_label(self) -> bool:
        """Whether the row looks like a number, a size or a date, which may be a grid's label."""
        return bool(_LABEL.fullmatch(self.text.strip(" \t,;")))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The height and the width, in either order, if this may be a line of sizes such as "7 9 12"."""
        sizes = _SIZES.fullmatch(self.text.rstrip(",;\t ").lstrip(" "))
        return (int(sizes[1]), int(sizes[3])) if sizes else ()

    @property
    def is_in_words(self) -> bool:
        """Whether it reads as language even among rows of letters."""
        words = _SEPARATORS.split(_REMARK.sub("", self.text).strip())
        return bool(_TITLE_CASE.match(self.squares)) or len(set(map(len, filter(None, words)))) > 1


def is_rule(text: str) -> bool:
    """Return whether the line is a divider, such as the ---+---+--- between a Sudoku's boxes."""
    return bool(_RULE.fullmatch(text))


def squares_of(text: str) -> str:
    """Return one character for each square, without separators. An empty field is a blank square."""
    text = _REMARK.sub("", text)
    if _NUMBERED_REGIONS.fullmatch(text):
        return "".join(_NUMERALS.get(square, square) for square in re.findall(r"\d+|[.-]", text))
    for delimiter in "\t,;|":
        bare = text.strip().strip("|") if delimiter == "|" else text
        fields = [field.strip().strip('"').strip().removesuffix(".0") for field in bare.split(delimiter)]
        if len(fields) >= _FEWEST_FIELDS and max(map(len, fields)) <= 1:
            if _has_only_padding(fields):
                return "".join(fields)
            return "".join(field or BLANK for field in fields)
    return _SEPARATORS.sub("", text)


def _has_only_padding(fields: list[str]) -> bool:
    """Return whether the empty fields are only margins, as when a row has letters or explicit blanks."""
    squares = "".join(fields)
    padded = "" not in fields[fields.index(squares[0]) :][: len(squares)] if squares else False
    return padded and any(square in "._*0-" or square.isalpha() for square in squares)
