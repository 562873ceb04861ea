"""Reads a book's trim size and gutter, and works out its margins. Lengths are in points."""

import re
from dataclasses import dataclass

from reportlab.lib.pagesizes import A4, A5, A6, LETTER
from reportlab.lib.units import inch, mm

from puzzlefarm.errors import BadInput, quoted

_NAMED = {"a4": A4, "a5": A5, "a6": A6, "letter": LETTER}
_UNITS = {"in": inch, "mm": mm, "cm": 10 * mm}
_LENGTH = rf"(\d{{1,9}}(?:[.,]\d{{1,9}})?|[.,]\d{{1,9}}) ?({'|'.join(_UNITS)})?"
_SHORTEST_SIDE, _LONGEST_SIDE = 3 * inch, 20 * inch
_NARROWEST_PRINT = 2 * inch
_LEAST_MARGIN, _MOST_MARGIN = 0.375 * inch, 0.625 * inch
_RUNNING_LINE = 22
"""The room for the running head above the text, and for the page number below it."""


@dataclass(frozen=True)
class Paper:
    """A page's size, and the blank strip on its binding side."""

    name: str
    width: float
    height: float
    gutter: float = 0

    @property
    def margin(self) -> float:
        """The blank border on the three sides that are trimmed."""
        return min(max(min(self.width, self.height) / 12, _LEAST_MARGIN), _MOST_MARGIN)

    @property
    def inner_margin(self) -> float:
        """Print starts a little beyond the gutter, so that a pencil can reach it."""
        return max(self.margin, self.gutter + self.margin / 2)

    @property
    def text_width(self) -> float:
        return self.width - self.inner_margin - self.margin

    @property
    def text_top(self) -> float:
        return self.height - self.margin - _RUNNING_LINE

    @property
    def text_height(self) -> float:
        return self.text_top - self.margin - _RUNNING_LINE


def paper_of(size: str, gutter: str | None = None) -> Paper:
    """Read `--paper` and `--gutter`. Raise `BadInput` if they make no page that can be printed on."""
    paper = Paper(*_trim_size(size), 0 if gutter is None else _gutter(gutter))
    if round(paper.text_width, 3) < _NARROWEST_PRINT:
        most = paper.width - 1.5 * paper.margin - _NARROWEST_PRINT
        raise BadInput(
            f"A gutter of {quoted(gutter)} leaves no room for puzzles on {paper.name} paper. "
            f"It can be at most {most * 100 // inch / 100:g}in or {most // mm:g}mm."
        )
    return paper


def _trim_size(typed: str) -> tuple[str, float, float]:
    """Return a size's name, width and height."""
    text = _tidied(typed)
    if text in _NAMED:
        return text, *_NAMED[text]
    if not (found := re.fullmatch(f"{_LENGTH} ?(?:x|\N{MULTIPLICATION SIGN}|by) ?{_LENGTH}", text)):
        raise BadInput(
            f"--paper is {', '.join(_NAMED)}, or a width and a height such as 6x9in or 148x210mm, "
            f"not {quoted(typed)}."
        )
    across, across_unit, down, unit = found.groups()
    if not unit:
        raise BadInput(f"--paper {quoted(typed)} needs a unit at its end, in or mm, as in 6x9in.")
    width, height = _points(across, across_unit or unit), _points(down, unit)
    if not all(_SHORTEST_SIDE <= round(side, 3) <= _LONGEST_SIDE for side in (width, height)):
        raise BadInput(f"Each side of --paper is from 3in to 20in (76.2mm to 508mm), unlike {quoted(typed)}.")
    name = f"{across}{across_unit if across_unit not in (None, unit) else ''}x{down}{unit}"
    return name.replace(",", "."), width, height


def _gutter(typed: str) -> float:
    if not (found := re.fullmatch(_LENGTH, _tidied(typed))):
        raise BadInput(f"--gutter is a length of 0 or more, such as 0.75in or 19mm, not {quoted(typed)}.")
    number, unit = found.groups()
    # Zero is the same in any unit.
    if (length := _points(number, unit or "mm")) and not unit:
        raise BadInput(f"--gutter {quoted(typed)} needs a unit, in or mm, as in 0.75in.")
    return length


def _tidied(typed: str) -> str:
    """Return the text in lower case, with single spaces and one spelling of inches."""
    return re.sub('inches|inch|["″”]', "in", " ".join(typed.lower().split()))


def _points(number: str, unit: str) -> float:
    return float(number.replace(",", ".")) * _UNITS[unit]
