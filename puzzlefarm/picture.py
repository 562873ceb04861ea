"""A drawing that knows no output format. Games build one; `rendering` turns it into text, SVG or print.

Marks are painted in order. As text, a cell shows the last glyph that was put on it.
A point is (row, column) in cells, and a cell's own numbers are its centre.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.walls import Wall

Point = tuple[float, float]

Hue = Literal["red", "blue", "green", "violet", "orange", "teal", "pink", "brown"]
Tint = Literal[
    "sky", "peach", "mint", "lilac", "lemon", "rose", "aqua", "stone", "lime", "coral", "iris", "moss"
]
Tone = Literal["ink", "grey", "paper", "sand"] | Hue | Tint

HUES: tuple[Hue, ...] = ("red", "blue", "green", "violet", "orange", "teal", "pink", "brown")
"""For things that must be told apart. Paper-coloured text is legible on each."""
TINTS: tuple[Tint, ...] = get_args(Tint)
"""For backgrounds. Ink is legible on each. They print as white, so they must not carry meaning."""


@dataclass(frozen=True, slots=True)
class Fill:
    """A cell's background, with a thin line round it."""

    cell: Cell
    tone: Tone
    glyph: str


@dataclass(frozen=True, slots=True)
class Label:
    """A short text straight on a cell, which is also its glyph."""

    cell: Cell
    tone: Tone
    text: str
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Disc:
    """A round token with a short text on it, which is also its glyph."""

    cell: Cell
    tone: Tone
    text: str
    hollow: bool = False
    """A larger ring round paper, with the text in its tone."""


@dataclass(frozen=True, slots=True)
class Tile:
    """A square token with a short text on it, which is also its glyph."""

    cell: Cell
    tone: Tone
    text: str


@dataclass(frozen=True, slots=True)
class Figure:
    """A filled outline in a cell. Its points are measured from that cell's centre."""

    cell: Cell
    tone: Tone
    glyph: str
    outline: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Stroke:
    """A line through points, cut off at the panel's edge. Text leaves it out."""

    points: Sequence[Point]
    tone: Tone
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Track:
    """A line from centre to centre of cells, each beside the last. Text draws it with box characters."""

    cells: Sequence[Cell]
    tone: Tone
    width: float = 0.1
    """In cells."""
    doubled: bool = False
    """Two lines side by side, for a straight track."""
    headed: bool = False
    """It ends in an arrowhead."""


@dataclass(frozen=True, slots=True)
class Barrier:
    """A heavy line between two neighbouring cells. As text, a panel with any is spaced out to show them."""

    wall: Wall
    tone: Tone
    width: float = 0.125
    """In cells."""


Mark = Fill | Label | Disc | Tile | Figure | Stroke | Track | Barrier


@dataclass(frozen=True, slots=True)
class Panel:
    """One grid of cells."""

    height: int
    width: int
    marks: Sequence[Mark]
    caption: str = ""
    row_labels: Sequence[str] = ()
    """One for each row, to the right of the frame."""
    column_labels: Sequence[str] = ()
    """One for each column, under the frame."""


@dataclass(frozen=True, slots=True)
class Picture:
    """Panels side by side, then any insets, then any notes."""

    panels: Sequence[Panel]
    legend: str = ""
    """What the glyphs mean. Only text needs it."""
    insets: Sequence[Panel] = ()
    """A row of panels at half size, with no frames."""
    notes: Sequence[str] = ()
    """Lines of text, in every format."""
