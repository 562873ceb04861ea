"""A drawing that knows no output format. Games build one; `rendering` turns it into text or SVG.

Marks are painted in order. As text, a cell shows the last glyph that was put on it.
A point is (row, column) in cells, and a cell's own numbers are its centre.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.walls import Wall

Point = tuple[float, float]

Hue = Literal["red", "blue", "green", "violet", "orange", "teal", "pink", "brown"]
Tone = Literal["ink", "grey", "paper", "sand", "sky"] | Hue

HUES: tuple[Hue, ...] = ("red", "blue", "green", "violet", "orange", "teal", "pink", "brown")
"""For things that must be told apart. Paper-coloured text is legible on each."""


@dataclass(frozen=True, slots=True)
class Fill:
    """A cell's background."""

    cell: Cell
    tone: Tone
    glyph: str


@dataclass(frozen=True, slots=True)
class Disc:
    """A round token with a short text on it, which is also its glyph."""

    cell: Cell
    tone: Tone
    text: str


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
class Barrier:
    """A heavy line between two neighbouring cells. As text, a panel with any is spaced out to show them."""

    wall: Wall
    tone: Tone


Mark = Fill | Disc | Tile | Figure | Stroke | Barrier


@dataclass(frozen=True, slots=True)
class Panel:
    """One grid of cells."""

    height: int
    width: int
    marks: Sequence[Mark]
    caption: str = ""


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
