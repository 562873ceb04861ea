"""Pictures as text and as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import zip_longest
from math import ceil, sqrt

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.walls import Corner, ends_of
from puzzlefarm.picture import Barrier, Disc, Figure, Fill, Mark, Panel, Picture, Point, Stroke, Tile, Tone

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
_INSET_CELL = 20
_INSET_GAP = 14
_NOTE_LINE = 16

_JOINTS = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋"
"""By the barriers that leave a grid point: 1 for up, 2 for down, 4 for left and 8 for right."""


def as_text(picture: Picture) -> str:
    lines = _side_by_side([_captioned(_framed(panel), panel) for panel in picture.panels])
    if picture.insets:
        lines += ["", *_side_by_side([[inset.caption, *_grid_lines(inset)] for inset in picture.insets])]
    if picture.notes:
        lines += ["", *picture.notes]
    return "\n".join([*lines, picture.legend] if picture.legend else lines)


def _side_by_side(blocks: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, block)) for block in blocks]
    return [
        "    ".join(part.ljust(width) for part, width in zip(parts, widths, strict=True)).rstrip()
        for parts in zip_longest(*blocks, fillvalue="")
    ]


def _captioned(lines: list[str], panel: Panel) -> list[str]:
    return [*lines, panel.caption] if panel.caption else lines


def _framed(panel: Panel) -> list[str]:
    rows = _grid_lines(panel)
    # Barriers must reach the frame, so their rows bring their own margin.
    if not _barriers(panel):
        rows = [f" {row} " for row in rows]
    rule = "─" * len(rows[0])
    return [f"┌{rule}┐", *(f"│{row}│" for row in rows), f"└{rule}┘"]


def _barriers(panel: Panel) -> set[tuple[Corner, Corner]]:
    return {ends_of(mark.wall) for mark in panel.marks if isinstance(mark, Barrier)}


def _grid_lines(panel: Panel) -> list[str]:
    glyphs: dict[Cell, str] = {
        mark.cell: mark.text if isinstance(mark, Disc | Tile) else mark.glyph
        for mark in panel.marks
        if not isinstance(mark, Stroke | Barrier)
    }
    room = max(map(len, glyphs.values()), default=1)
    rows = [
        [glyphs.get((row, column), "").rjust(room) for column in range(panel.width)]
        for row in range(panel.height)
    ]
    barriers = _barriers(panel)
    return list(_spaced_lines(rows, barriers)) if barriers else [" ".join(row) for row in rows]


def _spaced_lines(rows: Sequence[Sequence[str]], barriers: set[tuple[Corner, Corner]]) -> Iterator[str]:
    """Rows of glyphs, with the grid lines between them."""
    for row, glyphs in enumerate(rows):
        above = line = ""
        for column, glyph in enumerate(glyphs):
            corner = row, column
            up, left = ((row - 1, column), corner) in barriers, ((row, column - 1), corner) in barriers
            down, right = (corner, (row + 1, column)) in barriers, (corner, (row, column + 1)) in barriers
            above += _JOINTS[up + 2 * down + 4 * left + 8 * right] + ("━" if right else " ") * (
                len(glyph) + 2
            )
            line += f"{'┃' if down else ' '} {glyph} "
        if row:
            yield above[1:]
        yield line[1:]


def as_svg(titled: Sequence[tuple[str, Picture]]) -> str:
    """One SVG document: a sheet of pictures, each under its title."""
    across = min(_MOST_ACROSS, ceil(sqrt(len(titled)))) or 1
    slot_width = _MARGIN + max((_width_of(title, picture) for title, picture in titled), default=0)
    tallest = max((_height_of(picture) for _, picture in titled), default=_TEXT_LINE)
    slot_height = _MARGIN + _TEXT_LINE + tallest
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
    height = _height_of(picture) + 2
    start = f'<svg viewBox="-1 -1 {width} {height}" font-size="12" fill="{colours["ink"]}" role="img">'
    return "".join([start, *_picture_elements(picture, 0, 0, colours), "</svg>"])


def _picture_elements(picture: Picture, left: int, top: int, colours: Palette) -> Iterator[str]:
    width = _width_of("", picture)
    x = left + (width - _panels_width(picture)) // 2
    for panel in picture.panels:
        yield from _panel_elements(panel, x, top, colours)
        x += _panel_width(panel, _CELL) + _MARGIN
    top += _panels_height(picture)
    x = left + (width - _insets_width(picture)) // 2
    for inset in picture.insets:
        yield from _inset_elements(inset, x, top, colours)
        x += _panel_width(inset, _INSET_CELL) + _INSET_GAP
    top += _insets_height(picture)
    for line, note in enumerate(picture.notes, 1):
        yield f'<text x="{left}" y="{top + line * _NOTE_LINE - 4}">{escape(note)}</text>'


def _panel_width(panel: Panel, cell: int) -> int:
    return max(panel.width * cell, len(panel.caption) * _LETTER_WIDTH)


def _panels_width(picture: Picture) -> int:
    return sum(_panel_width(panel, _CELL) + _MARGIN for panel in picture.panels) - _MARGIN


def _insets_width(picture: Picture) -> int:
    return sum(_panel_width(inset, _INSET_CELL) + _INSET_GAP for inset in picture.insets) - _INSET_GAP


def _width_of(title: str, picture: Picture) -> int:
    letters = max(map(len, [title, *picture.notes]))
    return max(_panels_width(picture), _insets_width(picture), letters * _LETTER_WIDTH)


def _panels_height(picture: Picture) -> int:
    return max((panel.height for panel in picture.panels), default=0) * _CELL + _TEXT_LINE


def _insets_height(picture: Picture) -> int:
    return max((inset.height * _INSET_CELL + _TEXT_LINE + 4 for inset in picture.insets), default=0)


def _height_of(picture: Picture) -> int:
    return _panels_height(picture) + _insets_height(picture) + len(picture.notes) * _NOTE_LINE


def _inset_elements(inset: Panel, left: int, top: int, colours: Palette) -> Iterator[str]:
    """Its caption is above it, so that the captions of a row are level."""
    yield f'<text x="{left + 1}" y="{top + 15}">{escape(inset.caption)}</text>'
    yield f'<g transform="translate({left} {top + _TEXT_LINE - 3}) scale({_INSET_CELL / _CELL:g})">'
    yield from (_element(mark, colours) for mark in inset.marks)
    yield "</g>"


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
        case Tile():
            x, y = _pixels(mark.cell)
            side = _CELL - 6
            return (
                f'<rect x="{x - side / 2:g}" y="{y - side / 2:g}" width="{side}" height="{side}" rx="5" '
                f'fill="{colour}"/><text x="{x:g}" y="{y + 8:g}" text-anchor="middle" font-size="22" '
                f'font-weight="bold" fill="{colours["paper"]}">{escape(mark.text)}</text>'
            )
        case Barrier():
            points = _points([(row - 0.5, column - 0.5) for row, column in ends_of(mark.wall)])
            return f'<polyline points="{points}" stroke="{colour}" stroke-width="5" stroke-linecap="round"/>'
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
