"""Turns a picture's marks into plain shapes, which both SVG and print can draw.

Shapes are measured in pixels from the top left.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot

from puzzlefarm.kit.walls import ends_of
from puzzlefarm.picture import (
    Barrier,
    Disc,
    Figure,
    Fill,
    Highlight,
    Label,
    Mark,
    Notes,
    Point,
    Stroke,
    Tile,
    Tone,
    Track,
)

CELL = 40

Pixel = tuple[float, float]
"""(x, y)."""


@dataclass(frozen=True, slots=True)
class Pen:
    tone: Tone
    width: float = 1
    opacity: float = 1


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: Tone | None
    pen: Pen | None = None
    radius: float = 0


@dataclass(frozen=True, slots=True)
class Circle:
    x: float
    y: float
    radius: float
    fill: Tone
    pen: Pen | None = None


@dataclass(frozen=True, slots=True)
class Line:
    """A line through points, with round ends and corners."""

    points: Sequence[Pixel]
    pen: Pen | None
    closed: bool = False
    fill: Tone | None = None


@dataclass(frozen=True, slots=True)
class Text:
    x: float
    y: float
    """The height of its baseline."""
    text: str
    size: float = 12
    tone: Tone = "ink"
    bold: bool = False
    centred: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    """Shapes whose coordinates are relative to the group's top left corner."""

    x: float
    y: float
    shapes: Sequence["Shape"]
    scale: float = 1
    clip: Pixel | None = None
    """The width and height beyond which nothing shows."""


Shape = Box | Circle | Line | Text | Group


def shapes_of(mark: Mark) -> Iterator[Shape]:
    match mark:
        case Fill(cell=(row, column)):
            yield Box(column * CELL, row * CELL, CELL, CELL, mark.tone, Pen("grey", opacity=0.4))
        case Label():
            yield centred(mark.cell, mark.text, 24, mark.tone, mark.bold)
        case Disc(hollow=True):
            yield Circle(*_pixel(mark.cell), 0.4 * CELL, "paper", Pen(mark.tone, 2))
            yield centred(mark.cell, mark.text, _fitted(20, mark.text), mark.tone, True)
        case Disc():
            yield Circle(*_pixel(mark.cell), 0.3 * CELL, mark.tone)
            yield centred(mark.cell, mark.text, _fitted(15, mark.text), "paper", True)
        case Tile(cell=(row, column)):
            yield Box(column * CELL + 3, row * CELL + 3, CELL - 6, CELL - 6, mark.tone, radius=5)
            yield centred(mark.cell, mark.text, 22, "paper", True)
        case Figure(cell=(row, column)):
            outline = [_pixel((row + down, column + right)) for down, right in mark.outline]
            yield Line(outline, Pen("paper"), closed=True, fill=mark.tone)
        case Stroke():
            yield Line([_pixel(point) for point in mark.points], Pen(mark.tone, 2, 0.8), mark.closed)
        case Barrier():
            ends = [(column * CELL, row * CELL) for row, column in ends_of(mark.wall)]
            yield Line(ends, Pen(mark.tone, mark.width * CELL))
        case Track():
            yield from _track(mark)
        case Highlight(cell=(row, column)):
            yield Box(
                column * CELL + 2, row * CELL + 2, CELL - 4, CELL - 4, None, Pen(mark.tone, 3), radius=6
            )
        case Notes(cell=(row, column)):
            for place, character in enumerate(mark.text):
                point = row + 0.28 * (place // 3 - 1), column + 0.28 * (place % 3 - 1)
                if character != " ":
                    yield centred(point, character, 10, mark.tone, False)
        case _:
            raise TypeError(f"Not a mark: {mark!r}")


def _fitted(size: float, text: str) -> float:
    """Shrink the type size for a longer text, so that it stays on its disc."""
    return round(size * min(1, 1.7 / max(len(text), 1)), 1)


def centred(point: Point, text: str, size: float, tone: Tone, bold: bool) -> Text:
    x, y = _pixel(point)
    return Text(x, y + 0.35 * size, text, size, tone, bold, centred=True)


def _track(track: Track) -> Iterator[Line]:
    points, pen = [_pixel(cell) for cell in track.cells], Pen(track.tone, track.width * CELL)
    if len(points) < 2 or points[-2] == points[-1]:
        return
    (from_x, from_y), (x, y) = points[-2:]
    length = hypot(x - from_x, y - from_y)
    ahead_x, ahead_y = (x - from_x) / length, (y - from_y) / length

    def moved(point: Pixel, ahead: float, aside: float) -> Pixel:
        return (
            point[0] + CELL * (ahead * ahead_x - aside * ahead_y),
            point[1] + CELL * (ahead * ahead_y + aside * ahead_x),
        )

    apart = 0.05 + track.width * 0.75
    for aside in (-apart, apart) if track.doubled else (0,):
        yield Line([moved(point, 0, aside) for point in points], pen)
    if track.headed:
        half = 0.14 + track.width
        head = [moved((x, y), 0.36, 0), moved((x, y), -0.12, half), moved((x, y), -0.12, -half)]
        yield Line(head, Pen(track.tone), closed=True, fill=track.tone)


def _pixel(point: Point) -> Pixel:
    row, column = point
    return (column + 0.5) * CELL, (row + 0.5) * CELL
