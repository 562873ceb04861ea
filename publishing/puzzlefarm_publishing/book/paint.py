"""Paints a picture's shapes on a PDF canvas in greyscale, where 0 is black and 1 is white."""

from collections.abc import Iterable
from dataclasses import replace

from reportlab.pdfgen.canvas import Canvas

from puzzlefarm.picture import HUES, TINTS, Tone
from puzzlefarm.rendering.layout import Layout
from puzzlefarm.rendering.shapes import Box, Circle, Group, Line, Pen, Shape, Text
from puzzlefarm_publishing.book.fonts import Fonts

_GREYS: dict[Tone, float] = {"ink": 0, "grey": 0.58, "paper": 1, "sand": 0.78, **dict.fromkeys(TINTS, 1)}
# Tiles are pale, so that a black wall between two stands out.
_TILE_GREYS: dict[Tone, float] = dict(zip(HUES, (1, 0.58, 0.84, 0.67, 0.92, 0.76, 0.62, 0.88), strict=True))
# Outlines that cross are told apart by their dashes, which are in pixels.
_DASHES: dict[Tone, list[float]] = dict(
    zip(HUES, ([], [7, 5], [0.1, 4], [], [11, 5, 0.1, 5], [3, 4], [15, 5], [0.1, 4, 0.1, 9]), strict=True)
)
_PALE_OUTLINE: Tone = "violet"
_DARK, _MIDDLE, _LIGHT = 0.2, 0.45, 0.7
_BROAD = 6
"""A coloured line this many pixels wide is printed light grey, so that it is not mistaken for a wall."""
_FINEST = 0.35
"""The thinnest line, in points. A printer may drop a thinner one."""
_ROUND = 1


def paint(canvas: Canvas, fonts: Fonts, layout: Layout, left: float, top: float, scale: float) -> None:
    """Paint a drawing with its top left corner at (`left`, `top`)."""
    canvas.saveState()
    canvas.translate(left, top)
    canvas.scale(scale, scale)
    canvas.setLineCap(_ROUND)
    canvas.setLineJoin(_ROUND)
    _Painter(canvas, fonts, scale).paint(layout.shapes)
    canvas.restoreState()


class _Painter:
    """Paints one group of shapes. Their y axis points down and the canvas's up, so y is negated."""

    def __init__(self, canvas: Canvas, fonts: Fonts, scale: float) -> None:
        self._canvas, self._fonts, self._scale = canvas, fonts, scale
        self._fill_grey: float | None = None
        self._stroke: tuple[float, float, list[float]] | None = None

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Group():
                    self._group(shape)
                case Box():
                    self._box(shape)
                case Circle():
                    stroke, fill = self._use_pen(shape.pen), self._use_fill(_GREYS.get(shape.fill, 0))
                    self._canvas.circle(shape.x, -shape.y, shape.radius, stroke, fill)
                case Line():
                    self._line(shape)
                case Text():
                    self._text(shape)

    def _group(self, group: Group) -> None:
        canvas = self._canvas
        canvas.saveState()
        canvas.transform(group.scale, 0, 0, group.scale, group.x, -group.y)
        if group.clip:
            edge = canvas.beginPath()
            edge.rect(0, 0, group.clip[0], -group.clip[1])
            canvas.clipPath(edge, stroke=0)
        _Painter(canvas, self._fonts, self._scale * group.scale).paint(group.shapes)
        canvas.restoreState()

    def _box(self, box: Box) -> None:
        if box.fill is None:
            # A frame is as heavy as the borders within it.
            pen, grey = box.pen and replace(box.pen, width=2 * box.pen.width), None
        elif box.fill in _TILE_GREYS:
            pen, grey = Pen("grey"), _TILE_GREYS[box.fill]
        else:
            pen, grey = box.pen, _GREYS[box.fill]
        stroke, fill = self._use_pen(pen), self._use_fill(grey)
        bounds = box.x, -box.y - box.height, box.width, box.height
        if box.radius:
            self._canvas.roundRect(*bounds, box.radius, stroke, fill)
        else:
            self._canvas.rect(*bounds, stroke, fill)

    def _line(self, line: Line) -> None:
        path = self._canvas.beginPath()
        for index, (x, y) in enumerate(line.points):
            (path.lineTo if index else path.moveTo)(x, -y)
        if line.closed:
            path.close()
        stroke = self._use_pen(line.pen, outline=line.closed and not line.fill)
        self._canvas.drawPath(path, stroke, self._use_fill(_GREYS.get(line.fill, 0) if line.fill else None))

    def _text(self, text: Text) -> None:
        # Paper-coloured text lies on the token that was filled just before it.
        on_pale = text.tone == "paper" and (self._fill_grey or 0) > _MIDDLE
        self._use_fill(0 if on_pale else _GREYS.get(text.tone, _DARK))
        x = text.x - text.centred * self._fonts.width(text.text, text.size, text.bold) / 2
        self._fonts.write(self._canvas, x, -text.y, text.text, text.size, text.bold)

    def _use_fill(self, grey: float | None) -> bool:
        """Set the fill colour, and return whether there is anything to fill."""
        if grey is not None and grey != self._fill_grey:
            self._fill_grey = grey
            self._canvas.setFillGray(grey)
        return grey is not None

    def _use_pen(self, pen: Pen | None, outline: bool = False) -> bool:
        """Set the stroke, and return whether there is anything to stroke."""
        if pen is None:
            return False
        grey = _GREYS.get(pen.tone, _LIGHT if pen.width >= _BROAD else _DARK)
        if outline and pen.tone == _PALE_OUTLINE:
            grey = _MIDDLE
        stroke = grey, max(pen.width, _FINEST / self._scale), _DASHES.get(pen.tone, []) if outline else []
        if stroke != self._stroke:
            self._stroke = stroke
            self._canvas.setStrokeGray(grey)
            self._canvas.setLineWidth(stroke[1])
            self._canvas.setDash(stroke[2])
        return True
