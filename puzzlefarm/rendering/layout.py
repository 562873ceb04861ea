"""Lays a picture out: its panels in a row, then its insets, then its notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from puzzlefarm.picture import Panel, Picture
from puzzlefarm.rendering.shapes import CELL, Box, Group, Pen, Shape, Text, centred, shapes_of

MARGIN = 20
TEXT_LINE = 22
LETTER_WIDTH = 7

_INSET_CELL = 20
_INSET_GAP = 14
_NOTE_LINE = 16
_LABEL_ROOM = 32


@dataclass(frozen=True, slots=True)
class Layout:
    width: float
    height: float
    shapes: Sequence[Shape]


def layout_of(picture: Picture) -> Layout:
    notes = [Text(0, line * _NOTE_LINE - 4, note) for line, note in enumerate(picture.notes, 1)]
    notes_width = max(map(len, picture.notes), default=0) * LETTER_WIDTH
    panels = _in_a_row([_panel(panel) for panel in picture.panels], MARGIN)
    insets = _in_a_row([_inset(inset) for inset in picture.insets], _INSET_GAP)
    width = max(panels.width, insets.width, notes_width)
    shapes = [
        Group((width - panels.width) // 2, 0, panels.shapes),
        Group((width - insets.width) // 2, panels.height, insets.shapes),
        Group(0, panels.height + insets.height, notes),
    ]
    height = panels.height + insets.height + len(notes) * _NOTE_LINE
    return Layout(width, height, [group for group in shapes if group.shapes])


def board_left(picture: Picture) -> float:
    """Return how far from the left of its layout a picture's first panel is. Its top is the layout's."""
    panels = layout_of(picture).shapes[0]
    return panels.x if isinstance(panels, Group) else 0


def _in_a_row(parts: Sequence[Layout], gap: int) -> Layout:
    shapes, x = [], 0.0
    for part in parts:
        shapes.append(Group(x, 0, part.shapes))
        x += part.width + gap
    return Layout(max(x - gap, 0), max((part.height for part in parts), default=0), shapes)


def _panel(panel: Panel) -> Layout:
    width, height = panel.width * CELL, panel.height * CELL
    shapes: list[Shape] = [
        Group(0, 0, _marks(panel), clip=(width, height)),
        Box(0, 0, width, height, None, Pen("ink", 1.5)),
        *_labels(panel),
    ]
    width += _LABEL_ROOM * bool(panel.row_labels)
    height += _LABEL_ROOM * bool(panel.column_labels)
    if panel.caption:
        shapes.append(Text(0, height + 16, panel.caption))
    return Layout(max(width, len(panel.caption) * LETTER_WIDTH), height + TEXT_LINE, shapes)


def _labels(panel: Panel) -> Iterator[Text]:
    for row, label in enumerate(panel.row_labels):
        yield centred((row, panel.width - 0.05), label, 20, "ink", True)
    for column, label in enumerate(panel.column_labels):
        yield centred((panel.height - 0.05, column), label, 20, "ink", True)


def _inset(inset: Panel) -> Layout:
    """Lay out an inset with its caption above it, so that the captions of a row are level."""
    shapes: list[Shape] = [
        Text(1, 15, inset.caption),
        Group(0, TEXT_LINE - 3, _marks(inset), _INSET_CELL / CELL),
    ]
    width = max(inset.width * _INSET_CELL, len(inset.caption) * LETTER_WIDTH)
    return Layout(width, inset.height * _INSET_CELL + TEXT_LINE + 4, shapes)


def _marks(panel: Panel) -> list[Shape]:
    return [shape for mark in panel.marks for shape in shapes_of(mark)]
