"""Turns records into a book's entries, divides those among pages, and sizes them. Lengths are in points."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil, inf

from puzzlefarm.kit.cells import all_cells
from puzzlefarm.picture import Fill, Panel, Picture
from puzzlefarm.records import Record
from puzzlefarm.rendering.layout import Layout, layout_of
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm.rendering.shapes import Group, Shape, Text
from puzzlefarm_publishing.book.fonts import Fonts
from puzzlefarm_publishing.editions import WITHDRAWN

GUTTER = 22
ROW_GAP = 12
PADDING = 5
_LEADING = 1.3
_SHRINK = 0.93
_SMALLEST_ON_A_BOARD = 4.8
_SMALLEST_ON_ONE_LINE = 5.5
_WITHDRAWN_NOTE = "This puzzle has been withdrawn."


@dataclass(frozen=True)
class BookEntry:
    """One puzzle or one solution, with the text around it. A withdrawn date has no drawing."""

    section: str
    """The chapter or the month, for the table of contents."""
    heading: str
    aside: str
    drawing: Layout | None
    notes: Sequence[str] = ()
    code: str = ""


def entries_of(records: Sequence[Record]) -> Iterator[tuple[BookEntry, BookEntry]]:
    """Yield the puzzle's entry and the solution's entry for each record."""
    on_date = Counter(record.extras.get("date") for record in records)
    for record in records:
        if written := record.extras.get("date"):
            day, recipe = date.fromisoformat(written), record.recipe if on_date[written] > 1 else ""
            aside = f"{day:%A} · {recipe}" if recipe else f"{day:%A}"
            puzzle = BookEntry(f"{day:%B %Y}", written, aside, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside=recipe)
        else:
            chapter = record.extras.get("chapter") or ""
            puzzle = BookEntry(chapter, f"Level {record.extras['level']}", chapter, None, [_WITHDRAWN_NOTE])
            solution = replace(puzzle, aside="")
        yield (puzzle, solution) if record.extras.get(WITHDRAWN) else _add_drawings(record, puzzle, solution)


def _add_drawings(record: Record, puzzle: BookEntry, solution: BookEntry) -> tuple[BookEntry, BookEntry]:
    """Add the boards. Their notes are set apart, so that they wrap instead of shrinking the board."""
    blank, solved = picture_of(record, solved=False), picture_of(record, solved=True)
    lesson = [str(record.extras["lesson"])] if record.extras.get("lesson") else []
    return (
        replace(
            puzzle,
            drawing=layout_of(Picture(blank.panels, insets=[_with_grid(one) for one in blank.insets])),
            notes=[*lesson, *blank.notes],
            code=record.share or f"id {record.id}",
        ),
        replace(
            solution,
            drawing=layout_of(_without_repeats(solved, blank)),
            notes=[note for note in solved.notes if note not in blank.notes],
        ),
    )


def _with_grid(inset: Panel) -> Panel:
    """Draw every cell of an inset that has holes, which in grey would merge with its neighbours."""
    cells = all_cells(inset.height, inset.width)
    if len(inset.marks) >= len(cells):
        return inset
    return replace(inset, marks=[*(Fill(cell, "paper", "") for cell in cells), *inset.marks])


def _without_repeats(solved: Picture, blank: Picture) -> Picture:
    """Drop the captions and insets that repeat the puzzle's. They would be too small to read."""
    captions = {panel.caption for panel in blank.panels}
    panels = [replace(panel, caption="") if panel.caption in captions else panel for panel in solved.panels]
    return Picture(panels, insets=() if solved.insets == blank.insets else solved.insets)


@dataclass(frozen=True)
class Style:
    """The scales and type sizes for one part of the book."""

    least_scales: dict[int, float]
    """For each number of entries on a page, the smallest acceptable scale of their drawings."""
    largest_scale: float
    heading_size: float
    note_size: float


# A puzzle needs room for a pencil. A solution need only be read.
PUZZLES = Style({6: 0.55, 4: 0.5, 2: 0.35}, 1.2, 11, 8)
SOLUTIONS = Style({20: 0.33, 12: 0.3, 9: 0.3, 6: 0.28, 4: 0.28, 2: 0.28}, 0.42, 8, 6.5)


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


def fit_text(
    fonts: Fonts, texts: Sequence[str], size: float, width: float, height: float, bold: bool = False
) -> Paragraph:
    """Wrap the texts to `width`, and shrink the type until they fit `height`."""
    while True:
        lines = [line for text in texts for line in fonts.wrap(text, size, width, bold)]
        if (paragraph := Paragraph(lines, size, bold)).height <= height:
            return paragraph
        size *= _SHRINK


@dataclass(frozen=True)
class Paginator:
    """Divides entries among pages whose printable area is `width` by `height`."""

    fonts: Fonts
    style: Style
    width: float
    height: float

    def pages(self, entries: Sequence[BookEntry], per_page: int | None = None) -> Iterator[BookPage]:
        """Yield pages of `per_page` entries, or by default of as many as stay large enough."""
        start = 0
        while start < len(entries):
            for count in [per_page] if per_page else [*self.style.least_scales, 1]:
                page = self._best_page(entries[start : start + count], count)
                if page.scale >= self.style.least_scales.get(count, 0) and _is_legible(page):
                    break
            yield page
            start += len(page.blocks)

    def _best_page(self, entries: Sequence[BookEntry], capacity: int) -> BookPage:
        """Lay the entries out in the grid that makes their drawings largest."""
        grids = [(columns, ceil(capacity / columns)) for columns in range(1, capacity + 1)]
        upright = [(columns, rows) for columns, rows in grids if columns <= rows <= 2 * columns + 1]
        return max((self._in_grid(entries, *grid) for grid in upright), key=lambda page: page.scale)

    def _in_grid(self, entries: Sequence[BookEntry], columns: int, rows: int) -> BookPage:
        width, height = (self.width + GUTTER) / columns - GUTTER, (self.height + ROW_GAP) / rows - ROW_GAP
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
        on_one_line = 0.99 * width / (fonts.width(entry.code, 1) or 1)
        code_size = min(size - 1, max(on_one_line, _SMALLEST_ON_ONE_LINE))
        return Block(
            entry,
            Paragraph([entry.heading], heading_size, bold=True),
            fit_text(fonts, [entry.aside], min(size + 1, heading_size), beside, min(height / 6, 3 * size)),
            [
                fit_text(fonts, entry.notes, size, width, height / 2.5),
                fit_text(fonts, [entry.code], code_size, width, height / 5),
            ],
        )


def _is_legible(page: BookPage) -> bool:
    drawings = [block.entry.drawing for block in page.blocks if block.entry.drawing]
    return all(_smallest_type(one.shapes) * page.scale >= _SMALLEST_ON_A_BOARD for one in drawings)


def _smallest_type(shapes: Iterable[Shape]) -> float:
    sizes = (
        shape.size if isinstance(shape, Text) else shape.scale * _smallest_type(shape.shapes)
        for shape in shapes
        if isinstance(shape, Text | Group)
    )
    return min(sizes, default=inf)
