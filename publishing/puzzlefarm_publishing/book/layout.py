"""Divides a book's entries among pages, and sizes them. Lengths are in points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, inf

from puzzlefarm.rendering.shapes import Group, Shape, Text
from puzzlefarm_publishing.book.entries import BookEntry
from puzzlefarm_publishing.book.fonts import Fonts

COLUMN_GAP = 22
ROW_GAP = 12
PADDING = 5
_LEADING = 1.3
_SHRINK = 0.93
_SMALLEST_ON_A_BOARD = 4.8
_SMALLEST_ON_ONE_LINE = 5.5
_NARROWEST_COLUMN, _LOWEST_ROW = 90, 72


@dataclass(frozen=True)
class Style:
    """The scales and type sizes for one part of the book."""

    least_scales: dict[int, float]
    """For each number of entries on a page, the smallest acceptable scale of their drawings."""
    largest_scale: float
    heading_size: float
    note_size: float
    smallest_size: float = 0
    """Rather than go below this type size, a page takes fewer entries, and a chapter's name is cut short."""


@dataclass(frozen=True)
class Paragraph:
    lines: Sequence[str]
    size: float
    bold: bool = False

    @property
    def leading(self) -> float:
        return self.size * _LEADING

    @property
    def height(self) -> float:
        return len(self.lines) * self.leading


@dataclass(frozen=True)
class Block:
    """An entry whose text is wrapped to the width of a column."""

    entry: BookEntry
    heading: Paragraph
    aside: Paragraph
    below: Sequence[Paragraph]


@dataclass(frozen=True)
class BookPage:
    """A grid of blocks whose drawings share one scale."""

    blocks: Sequence[Block]
    columns: int
    column_width: float
    row_height: float
    head_height: float
    """The height of the tallest heading, so that the boards in a row line up."""
    scale: float


def sections_of(pages: Sequence[BookPage], first_number: int = 0) -> list[tuple[str, int]]:
    """Return each chapter or month with the number of the page that it starts on."""
    entries = ((one.entry.section, n) for n, page in enumerate(pages, first_number) for one in page.blocks)
    return [next(same) for name, same in groupby(entries, key=lambda entry: entry[0]) if name]


def fit_text(
    fonts: Fonts,
    texts: Sequence[str],
    size: float,
    width: float,
    height: float,
    bold: bool = False,
    smallest: float = 0,
) -> Paragraph:
    """Wrap the texts to `width`, and shrink the type until they fit `height`.

    Texts that do not fit at the `smallest` size are cut short.
    """
    while True:
        lines = [line for text in texts for line in fonts.wrap(text, size, width, bold)]
        if (paragraph := Paragraph(lines, size, bold)).height <= height:
            return paragraph
        if size * _SHRINK < smallest:
            *whole, last = lines[: max(1, int(height / paragraph.leading))]
            if len(whole) + 1 == len(lines):
                return paragraph
            while last and fonts.width(f"{last}…", size, bold) > width:
                last = last[:-1]
            return Paragraph([*whole, f"{last.rstrip()}…"], size, bold)
        size *= _SHRINK


@dataclass(frozen=True)
class Paginator:
    """Divides entries among pages whose printable area is `width` by `height`."""

    fonts: Fonts
    style: Style
    width: float
    height: float
    upright: bool = True
    """Whether to try only grids with at least as many rows as columns, which suit office paper."""

    def pages(
        self, entries: Sequence[BookEntry], per_page: int | None = None, heading: float = 0
    ) -> Iterator[BookPage]:
        """Yield pages of `per_page` entries, or by default of as many as stay large enough.

        The first page leaves room for a heading that is `heading` high.
        """
        start = 0
        while start < len(entries):
            room = self if start else replace(self, height=self.height - heading)
            for count in [per_page] if per_page else [*filter(room.grids, self.style.least_scales), 1]:
                page = room._best_page(entries[start : start + count], count)
                if page.scale >= self.style.least_scales.get(count, 0) and self._is_legible(page):
                    break
            yield page
            start += len(page.blocks)

    def grids(self, capacity: int) -> list[tuple[int, int]]:
        """Return the columns and rows of each grid in which a page could hold so many entries."""
        grids = [(columns, ceil(capacity / columns)) for columns in range(1, capacity + 1)]
        # Of two equally good grids the first is taken, and a volume looks better with boards side by side.
        grids = grids if self.upright else grids[::-1]
        return [grid for grid in grids if capacity == 1 or self._suits(*grid)]

    def _best_page(self, entries: Sequence[BookEntry], capacity: int) -> BookPage:
        """Lay the entries out in the grid that makes their drawings largest."""
        pages = (self._in_grid(entries, *grid) for grid in self.grids(capacity))
        return max(pages, key=lambda page: page.scale)

    def _suits(self, columns: int, rows: int) -> bool:
        if self.upright:
            return columns <= rows <= 2 * columns + 1
        width, height = self._cell(columns, rows)
        return width >= _NARROWEST_COLUMN and height >= _LOWEST_ROW

    def _cell(self, columns: int, rows: int) -> tuple[float, float]:
        """Return the width and the height that each entry has in a grid."""
        return (self.width + COLUMN_GAP) / columns - COLUMN_GAP, (self.height + ROW_GAP) / rows - ROW_GAP

    def _in_grid(self, entries: Sequence[BookEntry], columns: int, rows: int) -> BookPage:
        width, height = self._cell(columns, rows)
        blocks = [self._block(entry, width, height) for entry in entries]
        head = max(max(block.heading.height, block.aside.height) for block in blocks)
        scale = self.style.largest_scale
        for block in blocks:
            if (drawing := block.entry.drawing) and drawing.width:
                words = head + 2 * PADDING + sum(one.height for one in block.below)
                scale = min(scale, width / drawing.width, (height - words) / drawing.height)
        return BookPage(blocks, columns, width, height, head, scale)

    def _block(self, entry: BookEntry, width: float, height: float) -> Block:
        fonts, size = self.fonts, self.style.note_size
        heading_size = min(self.style.heading_size, 0.6 * width / fonts.width(entry.heading, 1, bold=True))
        beside = width - fonts.width(entry.heading, heading_size, bold=True) - 2 * PADDING
        # A code that stays on one line can be copied in one go.
        on_one_line = 0.99 * width / max((fonts.width(code, 1) for code in entry.codes), default=1)
        code_size = min(size - 1, max(on_one_line, _SMALLEST_ON_ONE_LINE))
        aside_size, aside_height = min(size + 1, heading_size), min(height / 6, 3 * size)
        return Block(
            entry,
            Paragraph([entry.heading], heading_size, bold=True),
            fit_text(
                fonts, [entry.aside], aside_size, beside, aside_height, smallest=self.style.smallest_size
            ),
            [
                fit_text(fonts, entry.notes, size, width, height / 2.5),
                fit_text(fonts, entry.codes, code_size, width, height / 5),
            ],
        )

    def _is_legible(self, page: BookPage) -> bool:
        drawings = [block.entry.drawing for block in page.blocks if block.entry.drawing]
        notes = [block.below[0] for block in page.blocks]
        return all(one.size >= self.style.smallest_size for one in notes) and all(
            _smallest_type(one.shapes) * page.scale >= _SMALLEST_ON_A_BOARD for one in drawings
        )


def _smallest_type(shapes: Iterable[Shape]) -> float:
    sizes = (
        shape.size if isinstance(shape, Text) else shape.scale * _smallest_type(shape.shapes)
        for shape in shapes
        if isinstance(shape, Text | Group)
    )
    return min(sizes, default=inf)
