"""Pictures as text and as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import zip_longest
from math import ceil, sqrt

from puzzlefarm.picture import Disc, Figure, Fill, Mark, Panel, Picture, Point, Stroke, Tone

Palette = Mapping[Tone, str]

COLOURS: Palette = {
    "ink": "#1d2733",
    "grey": "#8593a1",
    "paper": "#ffffff",
    "sand": "#cdb88c",
    "sky": "#e0f1fa",
    "red": "#c93434",
    "blue": "#2563c9",
    "green": "#2c8540",
    "violet": "#7c45c4",
    "orange": "#c96a08",
    "teal": "#0b8391",
    "pink": "#c23a8c",
    "brown": "#80583a",
}

_CELL = 40
_MARGIN = 20
_TEXT_LINE = 22
_LETTER_WIDTH = 7
_MOST_ACROSS = 5


def as_text(picture: Picture) -> str:
    blocks = [_panel_lines(panel) for panel in picture.panels]
    widths = [max(map(len, block)) for block in blocks]
    lines = [
        "    ".join(part.ljust(width) for part, width in zip(parts, widths, strict=True)).rstrip()
        for parts in zip_longest(*blocks, fillvalue="")
    ]
    return "\n".join([*lines, picture.legend] if picture.legend else lines)


def _panel_lines(panel: Panel) -> list[str]:
    glyphs = {
        mark.cell: mark.text if isinstance(mark, Disc) else mark.glyph
        for mark in panel.marks
        if not isinstance(mark, Stroke)
    }
    room = max(map(len, glyphs.values()), default=1)
    rows = [
        " ".join(glyphs.get((row, column), "").rjust(room) for column in range(panel.width))
        for row in range(panel.height)
    ]
    rule = "─" * (len(rows[0]) + 2)
    framed = [f"┌{rule}┐", *(f"│ {row} │" for row in rows), f"└{rule}┘"]
    return [*framed, panel.caption] if panel.caption else framed


def as_svg(titled: Sequence[tuple[str, Picture]]) -> str:
    """One SVG document: a sheet of pictures, each under its title."""
    across = min(_MOST_ACROSS, ceil(sqrt(len(titled)))) or 1
    slot_width = _MARGIN + max((_width_of(title, picture) for title, picture in titled), default=0)
    tallest = max((panel.height for _, picture in titled for panel in picture.panels), default=0)
    slot_height = _MARGIN + 2 * _TEXT_LINE + tallest * _CELL
    width = _MARGIN + across * slot_width
    height = _MARGIN + ceil(len(titled) / across) * slot_height
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{COLOURS["ink"]}">',
        f'<rect width="{width}" height="{height}" fill="{COLOURS["paper"]}"/>',
    ]
    for place, (title, picture) in enumerate(titled):
        left, top = _MARGIN + place % across * slot_width, _MARGIN + place // across * slot_height
        parts.append(f'<text x="{left}" y="{top + 12}">{escape(title)}</text>')
        parts.extend(_picture_elements(picture, left, top + _TEXT_LINE, COLOURS))
    return "\n".join([*parts, "</svg>"])


def as_inline_svg(picture: Picture, colours: Palette) -> str:
    """One picture for a page, which sets its size."""
    width = _width_of("", picture) + 2
    height = max((panel.height for panel in picture.panels), default=0) * _CELL + _TEXT_LINE + 2
    start = f'<svg viewBox="-1 -1 {width} {height}" font-size="12" fill="{colours["ink"]}" role="img">'
    return "".join([start, *_picture_elements(picture, 0, 0, colours), "</svg>"])


def _picture_elements(picture: Picture, left: int, top: int, colours: Palette) -> Iterator[str]:
    for panel in picture.panels:
        yield from _panel_elements(panel, left, top, colours)
        left += _panel_width(panel) + _MARGIN


def _panel_width(panel: Panel) -> int:
    return max(panel.width * _CELL, len(panel.caption) * _LETTER_WIDTH)


def _width_of(title: str, picture: Picture) -> int:
    panels = sum(_panel_width(panel) + _MARGIN for panel in picture.panels) - _MARGIN
    return max(panels, len(title) * _LETTER_WIDTH)


def _panel_elements(panel: Panel, left: int, top: int, colours: Palette) -> Iterator[str]:
    size = f'width="{panel.width * _CELL}" height="{panel.height * _CELL}"'
    # A nested <svg> clips what it holds, with no ids that could clash on a page of many.
    yield f'<svg x="{left}" y="{top}" {size}>'
    yield from (_element(mark, colours) for mark in panel.marks)
    yield "</svg>"
    yield f'<rect x="{left}" y="{top}" {size} fill="none" stroke="{colours["ink"]}" stroke-width="1.5"/>'
    if panel.caption:
        yield f'<text x="{left}" y="{top + panel.height * _CELL + 16}">{escape(panel.caption)}</text>'


def _element(mark: Mark, colours: Palette) -> str:
    colour = colours[mark.tone]
    match mark:
        case Fill(cell=(row, column)):
            return (
                f'<rect x="{column * _CELL}" y="{row * _CELL}" width="{_CELL}" height="{_CELL}" '
                f'fill="{colour}" stroke="{colours["grey"]}" stroke-opacity=".4"/>'
            )
        case Disc():
            x, y = _pixels(mark.cell)
            return (
                f'<circle cx="{x:g}" cy="{y:g}" r="{0.3 * _CELL:g}" fill="{colour}"/>'
                f'<text x="{x:g}" y="{y + 5:g}" text-anchor="middle" font-size="15" font-weight="bold" '
                f'fill="{colours["paper"]}">{escape(mark.text)}</text>'
            )
        case Figure(cell=(row, column)):
            points = _points([(row + down, column + right) for down, right in mark.outline])
            return f'<polygon points="{points}" fill="{colour}" stroke="{colours["paper"]}"/>'
        case Stroke():
            return (
                f'<{"polygon" if mark.closed else "polyline"} points="{_points(mark.points)}" fill="none" '
                f'stroke="{colour}" stroke-width="2" stroke-linejoin="round" stroke-opacity=".8"/>'
            )
    raise TypeError(f"Not a mark: {mark!r}")


def _pixels(point: Point) -> Point:
    row, column = point
    return (column + 0.5) * _CELL, (row + 0.5) * _CELL


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.4g},{y:.4g}" for x, y in map(_pixels, points))
