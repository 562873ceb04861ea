"""A drawing that is independent of any output format. `rendering` turns it into text, SVG or print.

A `Picture` holds `Panel`s, and a panel holds marks, which are painted in order. Every mark has a `tone`,
which is the name of its colour. A `glyph` represents a mark in text output, where each cell shows the last
glyph that was put on it. A `Point` is (row, column) measured in cells, and whole numbers are at cells'
centres.

Example:
    >>> marks = [Fill((0, 0), "paper", "·"), Fill((0, 1), "sky", "·"), Disc((0, 1), "blue", "3")]
    >>> picture = Picture([Panel(height=1, width=2, marks=marks)], legend="A number is an island.")
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from puzzlefarm.geometry import Cell, Wall

Point = tuple[float, float]

Hue = Literal["red", "blue", "green", "violet", "orange", "teal", "pink", "brown"]
Tint = Literal[
    "sky", "peach", "mint", "lilac", "lemon", "rose", "aqua", "stone", "lime", "coral", "iris", "moss"
]
Tone = Literal["ink", "grey", "paper", "sand"] | Hue | Tint

HUES: tuple[Hue, ...] = ("red", "blue", "green", "violet", "orange", "teal", "pink", "brown")
"""Colours for things that must be told apart. Paper-coloured text is legible on each."""
TINTS: tuple[Tint, ...] = get_args(Tint)
"""Colours for backgrounds. Ink is legible on each. They print as white, so they must not carry meaning."""


@dataclass(frozen=True, slots=True)
class Fill:
    """A cell's background, with a thin line round it."""

    cell: Cell
    tone: Tone
    glyph: str


@dataclass(frozen=True, slots=True)
class Label:
    """A short text drawn directly on a cell. The text is also its glyph."""

    cell: Cell
    tone: Tone
    text: str
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Disc:
    """A round token with a short text on it. The text is also its glyph."""

    cell: Cell
    tone: Tone
    text: str
    hollow: bool = False
    """Whether to draw a larger, unfilled ring, with the text in the ring's tone."""


@dataclass(frozen=True, slots=True)
class Tile:
    """A square token with a short text on it. The text is also its glyph."""

    cell: Cell
    tone: Tone
    text: str


@dataclass(frozen=True, slots=True)
class Figure:
    """A filled polygon in a cell. The points of its `outline` are measured from that cell's centre."""

    cell: Cell
    tone: Tone
    glyph: str
    outline: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Stroke:
    """A line through `points`, clipped to the panel. If `closed`, it is a loop. Text output omits it."""

    points: Sequence[Point]
    tone: Tone
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Track:
    """A line through the centres of a path of neighbouring `cells`. Text output uses box characters."""

    cells: Sequence[Cell]
    tone: Tone
    width: float = 0.1
    """The thickness of the line, in cells."""
    doubled: bool = False
    """Whether to draw two parallel lines. The track must be straight."""
    headed: bool = False
    """Whether the track ends in an arrowhead."""


@dataclass(frozen=True, slots=True)
class Barrier:
    """A heavy line between two neighbouring cells. Text output spaces the panel out to make room for it."""

    wall: Wall
    tone: Tone
    width: float = 0.125
    """The thickness of the line, in cells."""


@dataclass(frozen=True, slots=True)
class Highlight:
    """An outline that draws the eye to a cell. Text output puts the two `brackets` round the cell's glyph."""

    cell: Cell
    tone: Tone
    brackets: str


@dataclass(frozen=True, slots=True)
class Notes:
    """Up to nine small characters in a cell, in three rows of three, where a space leaves a gap.

    Text output omits them.
    """

    cell: Cell
    tone: Tone
    text: str


Mark = Fill | Label | Disc | Tile | Figure | Stroke | Track | Barrier | Highlight | Notes


@dataclass(frozen=True, slots=True)
class Panel:
    """One grid of `height` by `width` cells, with the `marks` to paint on it and an optional `caption`."""

    height: int
    width: int
    marks: Sequence[Mark]
    caption: str = ""
    row_labels: Sequence[str] = ()
    """A label for each row, shown to the right of the frame."""
    column_labels: Sequence[str] = ()
    """A label for each column, shown under the frame."""


@dataclass(frozen=True, slots=True)
class Picture:
    """What `Game.draw` returns: panels side by side, followed by any insets and then any notes."""

    panels: Sequence[Panel]
    legend: str = ""
    """What the glyphs mean. Only text output shows it."""
    insets: Sequence[Panel] = ()
    """A row of panels at half size, with no frames."""
    notes: Sequence[str] = ()
    """Lines of text, shown in every output format."""
