"""Writes a collection as a PDF: a title page, the puzzles, and their solutions."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from pathlib import Path

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from puzzlefarm.errors import BadInput, unknown
from puzzlefarm.models import Json
from puzzlefarm_publishing.book.fonts import Fonts, default_font, load_font
from puzzlefarm_publishing.book.layout import (
    GUTTER,
    PADDING,
    PUZZLES,
    ROW_GAP,
    SOLUTIONS,
    Block,
    BookPage,
    Paginator,
    Paragraph,
    entries_of,
    fit_text,
)
from puzzlefarm_publishing.book.paint import paint
from puzzlefarm_publishing.editions import WITHDRAWN, Edition
from puzzlefarm_publishing.names import valid_name
from puzzlefarm_publishing.out_file import draft_of
from puzzlefarm_publishing.wording import counted, first_few

log = logging.getLogger(__name__)

PAPERS = {"a4": A4, "letter": LETTER}
MOST_ON_A_PAGE = 20
_MARGIN, _HEAD, _FOOT = 46, 62, 50
_TITLE_MARGIN = 96
_CONTENTS_LINE = 17
_MUTED = 0.3
_LEFT, _CENTRE, _RIGHT = 0, 0.5, 1


@dataclass(frozen=True)
class Design:
    """The options of the `book` command."""

    paper: str = "a4"
    title: str | None = None
    per_page: int | None = None
    font: Path | None = None

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise unknown("paper", self.paper, PAPERS)
        if self.per_page is not None and not 1 <= self.per_page <= MOST_ON_A_PAGE:
            raise BadInput(f"--per-page is from 1 to {MOST_ON_A_PAGE}, not {self.per_page}.")


def write_book(edition: Edition, file: Path, design: Design) -> Json:
    """Write the book atomically, and return a summary of it."""
    title = edition.row.name if design.title is None else valid_name(design.title)
    fonts = Fonts(load_font(design.font) if design.font else None)
    with draft_of(file) as draft:
        book = _Book(edition, title, design, fonts)
        draft.write_bytes(book.render())
    if fonts.missing:
        remedy = "Name a font that does with --font FILE.ttf."
        log.warning("No font has %s, so ? is printed instead. %s", _code_points(fonts.missing), remedy)
    if fonts.unshaped:
        example = _code_points([min(fonts.unshaped)])
        log.warning("Letters such as %s are printed one by one, not joined.", example)
    return {
        "name": edition.row.name,
        "title": title,
        "game": edition.row.game,
        "kind": edition.row.kind,
        "paper": design.paper,
        "pages": book.length,
        "puzzles": len(edition.records),
        "withdrawn": sum(WITHDRAWN in record.extras for record in edition.records),
        "missing_characters": sorted(fonts.missing),
    }


def _code_points(characters: Iterable[str]) -> str:
    return first_few([f"{character!r} (U+{ord(character):04X})" for character in sorted(characters)])


class _Book:
    def __init__(self, edition: Edition, title: str, design: Design, fonts: Fonts) -> None:
        self._edition, self._title, self._fonts = edition, title, fonts
        # Boards always use the default font, because they need its bold face and are measured for it.
        self._board_fonts = Fonts()
        self._width, self._height = PAPERS[design.paper]
        self._bytes = BytesIO()
        self._canvas = Canvas(
            self._bytes,
            PAPERS[design.paper],
            invariant=True,
            initialFontName=default_font().fontName,  # type: ignore[arg-type]
            lang="en",
        )
        pairs = list(entries_of(edition.records))
        room = self._width - 2 * _MARGIN, self._height - _HEAD - _FOOT
        self._puzzles = list(Paginator(fonts, PUZZLES, *room).pages([a for a, _ in pairs], design.per_page))
        self._solutions = list(Paginator(fonts, SOLUTIONS, *room).pages([b for _, b in pairs]))
        self.length = 1 + len(self._puzzles) + len(self._solutions)

    def render(self) -> bytes:
        canvas = self._canvas
        canvas.setTitle(self._title)
        canvas.setSubject(self._subtitle())
        canvas.setAuthor("")
        canvas.setCreator("Puzzlefarm")
        canvas.showOutline()
        self._bookmark("Rules", 0)
        self._draw_title_page()
        for part, pages in (("Puzzles", self._puzzles), ("Solutions", self._solutions)):
            sections = _sections(pages, canvas.getPageNumber())
            for page in pages:
                if page is pages[0]:
                    self._bookmark(part, 0)
                for index, (name, number) in enumerate(sections):
                    if number == canvas.getPageNumber():
                        self._bookmark(name, 1, index)
                self._draw_page(page, part)
        canvas.save()
        return self._bytes.getvalue()

    def _bookmark(self, name: str, depth: int, index: int = 0) -> None:
        key = f"{self._canvas.getPageNumber()}-{depth}-{index}"
        self._canvas.bookmarkPage(key)
        self._canvas.addOutlineEntry(name, key, depth)

    def _subtitle(self) -> str:
        about, records = self._edition.game.about, self._edition.records
        words = counted(len(records), f"{about.name.title()} {about.noun}")
        dates = sorted({record.extras["date"] for record in records if "date" in record.extras})
        return f"{words}, {dates[0]} to {dates[-1]}" if len(dates) > 1 else words

    def _draw_title_page(self) -> None:
        about, fonts = self._edition.game.about, self._fonts
        left, middle, width = _TITLE_MARGIN, self._width / 2, self._width - 2 * _TITLE_MARGIN
        top = self._height - 100
        self._draw_rule(left, top, width, 3)
        title = fit_text(fonts, [self._title], 36, width, 110, bold=True)
        top = self._write(title, middle, top - 26, _CENTRE)
        top = self._write(
            fit_text(fonts, [self._subtitle()], 13, width, 40), middle, top - 10, _CENTRE, _MUTED
        )
        self._draw_rule(left, top - 24, width, 0.8)
        top -= 56
        code = "The code under a puzzle identifies it. The solutions are at the back."
        key = f"{about.drawing_in_words} {code}"
        for heading, text in (("Rules", about.rules_in_words), ("Reading the puzzles", key)):
            top = self._write(Paragraph([heading], 13, bold=True), left, top)
            top = self._write(fit_text(fonts, [text], 10.5, width, 130), left, top - 5) - 22
        self._draw_contents(left, top, width)
        self._canvas.showPage()

    def _draw_contents(self, left: float, top: float, width: float) -> None:
        """List the chapters or months if they all fit. The bookmarks always include them."""
        top = self._write(Paragraph(["Contents"], 13, bold=True), left, top) - 5
        sections = _sections(self._puzzles, 2)
        if not sections or (len(sections) + 1) * _CONTENTS_LINE > top - _FOOT:
            sections = [("Puzzles", 2)]
        for name, number in [*sections, ("Solutions", 2 + len(self._puzzles))]:
            self._write(fit_text(self._fonts, [name], 10, width - 40, 14), left, top - 2)
            self._write(Paragraph([str(number)], 10), left + width, top - 2, _RIGHT)
            top -= _CONTENTS_LINE
            self._draw_rule(left, top, width, 0.35, 0.7)

    def _draw_page(self, page: BookPage, part: str) -> None:
        width, top = self._width - 2 * _MARGIN, self._height - 30
        self._write(fit_text(self._fonts, [self._title], 8, width - 70, 11), _MARGIN, top, _LEFT, _MUTED)
        self._write(Paragraph([part], 8, bold=True), _MARGIN + width, top, _RIGHT, _MUTED)
        for index, block in enumerate(page.blocks):
            row, column = divmod(index, page.columns)
            left = _MARGIN + column * (page.column_width + GUTTER)
            self._draw_block(block, page, left, self._height - _HEAD - row * (page.row_height + ROW_GAP))
        self._write(Paragraph([str(self._canvas.getPageNumber())], 9), self._width / 2, 40, _CENTRE)
        self._canvas.showPage()

    def _draw_block(self, block: Block, page: BookPage, left: float, top: float) -> None:
        width, drawing = page.column_width, block.entry.drawing
        top -= page.head_height
        self._write(block.heading, left, top + block.heading.height)
        self._write(block.aside, left + width, top + block.aside.height, _RIGHT, _MUTED)
        self._draw_rule(left, top - 1, width, 0.5)
        top -= 2 * PADDING
        if drawing:
            inset = (width - drawing.width * page.scale) / 2
            paint(self._canvas, self._board_fonts, drawing, left + inset, top, page.scale)
            top -= drawing.height * page.scale
        for paragraph in block.below:
            # Centre the paragraph as a whole, but align its lines left, so that a list is easy to read.
            widest = max((self._fonts.width(line, paragraph.size) for line in paragraph.lines), default=0)
            top = self._write(paragraph, left + (width - widest) / 2, top)

    def _write(
        self, paragraph: Paragraph, x: float, top: float, align: float = _LEFT, grey: float = 0
    ) -> float:
        """Write a paragraph, and return the y coordinate of its bottom."""
        self._canvas.setFillGray(grey)
        for index, line in enumerate(paragraph.lines):
            start = x - align * self._fonts.width(line, paragraph.size, paragraph.bold)
            baseline = top - index * paragraph.leading - paragraph.size
            self._fonts.write(self._canvas, start, baseline, line, paragraph.size, paragraph.bold)
        return top - paragraph.height

    def _draw_rule(self, left: float, y: float, width: float, weight: float, grey: float = 0) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(weight)
        self._canvas.line(left, y, left + width, y)


def _sections(pages: Sequence[BookPage], first_number: int) -> list[tuple[str, int]]:
    """Return each chapter or month with the number of the page that it starts on."""
    entries = ((one.entry.section, n) for n, page in enumerate(pages, first_number) for one in page.blocks)
    return [next(same) for name, same in groupby(entries, key=lambda entry: entry[0]) if name]
