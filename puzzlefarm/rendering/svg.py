"""Pictures as SVG."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from math import ceil, sqrt

from puzzlefarm.picture import Picture, Tone
from puzzlefarm.rendering.layout import LETTER_WIDTH, MARGIN, TEXT_LINE, layout_of
from puzzlefarm.rendering.shapes import Box, Circle, Group, Line, Pen, Shape, Text

Palette = Mapping[Tone, str]

COLOURS: Palette = {
    "ink": "#1d2733",
    "grey": "#8593a1",
    "paper": "#ffffff",
    "sand": "#cdb88c",
    "red": "#c93434",
    "blue": "#2563c9",
    "green": "#2c8540",
    "violet": "#7c45c4",
    "orange": "#c96a08",
    "teal": "#0b8391",
    "pink": "#c23a8c",
    "brown": "#80583a",
    "sky": "#e0f1fa",
    "peach": "#ffd3a8",
    "mint": "#bdebc8",
    "lilac": "#dcc8f5",
    "lemon": "#fbf3a0",
    "rose": "#fbc9de",
    "aqua": "#9fe2e2",
    "stone": "#d9d5cf",
    "lime": "#d5ec8f",
    "coral": "#f9a99a",
    "iris": "#aec2f7",
    "moss": "#b4c8a0",
}

_MOST_ACROSS = 5
_ROUND = 'stroke-linecap="round" stroke-linejoin="round"'


def as_svg(titled: Sequence[tuple[str, Picture]]) -> str:
    """Return one SVG document: a sheet of pictures, each under its title."""
    layouts = [(title, layout_of(picture)) for title, picture in titled]
    across = min(_MOST_ACROSS, ceil(sqrt(len(titled)))) or 1
    widest = max((max(one.width, len(title) * LETTER_WIDTH) for title, one in layouts), default=0)
    tallest = max((one.height for _, one in layouts), default=0)
    slot_width, slot_height = MARGIN + widest, MARGIN + TEXT_LINE + tallest
    width, height = MARGIN + across * slot_width, MARGIN + ceil(len(titled) / across) * slot_height
    shapes: list[Shape] = [Box(0, 0, width, height, "paper")]
    for place, (title, layout) in enumerate(layouts):
        left, top = MARGIN + place % across * slot_width, MARGIN + place // across * slot_height
        shapes += [Text(left, top + 12, title), Group(left, top + TEXT_LINE, layout.shapes)]
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" {_ROUND}>'
    return "\n".join([start, *_elements(shapes, COLOURS), "</svg>"])


def as_inline_svg(picture: Picture, colours: Palette) -> str:
    """Return one picture as an SVG element for a web page, which sets its size."""
    layout = layout_of(picture)
    start = f'<svg viewBox="-1 -1 {layout.width + 2:g} {layout.height + 2:g}" {_ROUND} role="img">'
    return "".join([start, *_elements(layout.shapes, colours), "</svg>"])


def _elements(shapes: Iterable[Shape], colours: Palette) -> Iterator[str]:
    for shape in shapes:
        match shape:
            case Group(clip=(width, height)):
                # A nested <svg> clips what it holds, with no ids that could clash on a page of many.
                yield f'<svg x="{shape.x:g}" y="{shape.y:g}" width="{width:g}" height="{height:g}">'
                yield from _elements(shape.shapes, colours)
                yield "</svg>"
            case Group():
                scale = f" scale({shape.scale:g})" if shape.scale != 1 else ""
                yield f'<g transform="translate({shape.x:.0f} {shape.y:.0f}){scale}">'
                yield from _elements(shape.shapes, colours)
                yield "</g>"
            case Box():
                place = (
                    f'x="{shape.x:g}" y="{shape.y:g}" width="{shape.width:.0f}" height="{shape.height:.0f}"'
                )
                corners = f' rx="{shape.radius:g}"' if shape.radius else ""
                yield f"<rect {place}{corners} {_paint(shape.fill, shape.pen, colours)}/>"
            case Circle():
                place = f'cx="{shape.x:g}" cy="{shape.y:g}" r="{shape.radius:g}"'
                yield f"<circle {place} {_paint(shape.fill, shape.pen, colours)}/>"
            case Line():
                points = " ".join(f"{x:.4g},{y:.4g}" for x, y in shape.points)
                name = "polygon" if shape.closed else "polyline"
                yield f'<{name} points="{points}" {_paint(shape.fill, shape.pen, colours)}/>'
            case Text():
                style = ' font-weight="bold"' * shape.bold + ' text-anchor="middle"' * shape.centred
                yield (
                    f'<text x="{shape.x:.7g}" y="{shape.y:.7g}" font-size="{shape.size:g}"{style} '
                    f'fill="{colours[shape.tone]}">{escape(shape.text)}</text>'
                )


def _paint(fill: Tone | None, pen: Pen | None, colours: Palette) -> str:
    paint = f'fill="{colours[fill] if fill else "none"}"'
    if pen:
        paint += f' stroke="{colours[pen.tone]}" stroke-width="{pen.width:g}"'
        paint += f' stroke-opacity="{pen.opacity:g}"' * (pen.opacity < 1)
    return paint
