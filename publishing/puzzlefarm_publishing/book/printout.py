"""Lays one collection out for loose office paper: a page of rules and contents, puzzles, and solutions."""

from puzzlefarm_publishing.book.design import Design
from puzzlefarm_publishing.book.document import CENTRE, LEFT, MUTED, RIGHT, Document
from puzzlefarm_publishing.book.entries import described, entries_of
from puzzlefarm_publishing.book.fonts import Fonts
from puzzlefarm_publishing.book.layout import BookPage, Paginator, Paragraph, Style, fit_text, sections_of
from puzzlefarm_publishing.editions import Edition

# A puzzle needs room for a pencil. A solution need only be read.
_PUZZLES = Style({6: 0.55, 4: 0.5, 2: 0.35}, 1.2, 11, 8)
_SOLUTIONS = Style({20: 0.33, 12: 0.3, 9: 0.3, 6: 0.28, 4: 0.28, 2: 0.28}, 0.42, 8, 6.5)
_MARGIN, _HEAD, _FOOT = 46, 62, 50
_TITLE_MARGIN = 96
_CONTENTS_LINE = 17


class Printout:
    """A book whose pages are all laid out alike, with none left blank."""

    def __init__(self, edition: Edition, title: str, design: Design, fonts: Fonts) -> None:
        self._edition, self._title, self._fonts, self._has_codes = edition, title, fonts, design.codes
        self._width, self._height = design.page.width, design.page.height
        self._document = Document(design.page, fonts, title, described(edition))
        pairs = list(entries_of(edition.records, most_codes=1 if design.codes else 0))
        room = self._width - 2 * _MARGIN, self._height - _HEAD - _FOOT
        self._puzzles = list(Paginator(fonts, _PUZZLES, *room).pages([a for a, _ in pairs], design.per_page))
        self._solutions = list(Paginator(fonts, _SOLUTIONS, *room).pages([b for _, b in pairs]))
        self.length = 1 + len(self._puzzles) + len(self._solutions)

    def render(self) -> bytes:
        document = self._document
        document.bookmark("Rules", 0)
        self._draw_title_page()
        for part, pages in (("Puzzles", self._puzzles), ("Solutions", self._solutions)):
            sections = sections_of(pages, document.page_number)
            for page in pages:
                if page is pages[0]:
                    document.bookmark(part, 0)
                for index, (name, number) in enumerate(sections):
                    if number == document.page_number:
                        document.bookmark(name, 1, index)
                self._draw_page(page, part)
        return document.finish()

    def _draw_title_page(self) -> None:
        about, fonts = self._edition.game.about, self._fonts
        left, middle, width = _TITLE_MARGIN, self._width / 2, self._width - 2 * _TITLE_MARGIN
        top = self._height - 100
        self._document.draw_rule(left, top, width, 3)
        title = fit_text(fonts, [self._title], 36, width, 110, bold=True)
        top = self._document.write(title, middle, top - 26, CENTRE)
        top = self._document.write(
            fit_text(fonts, [described(self._edition)], 13, width, 40), middle, top - 10, CENTRE, MUTED
        )
        self._document.draw_rule(left, top - 24, width, 0.8)
        top -= 56
        code = "The code under a puzzle identifies it. " if self._has_codes else ""
        key = f"{about.drawing_in_words} {code}The solutions are at the back."
        for heading, text in (("Rules", about.rules_in_words), ("Reading the puzzles", key)):
            top = self._document.write(Paragraph([heading], 13, bold=True), left, top)
            top = self._document.write(fit_text(fonts, [text], 10.5, width, 130), left, top - 5) - 22
        self._draw_contents(left, top, width)
        self._document.end_page()

    def _draw_contents(self, left: float, top: float, width: float) -> None:
        """List the chapters or months if they all fit. The bookmarks always include them."""
        top = self._document.write(Paragraph(["Contents"], 13, bold=True), left, top) - 5
        sections = sections_of(self._puzzles, 2)
        if not sections or (len(sections) + 1) * _CONTENTS_LINE > top - _FOOT:
            sections = [("Puzzles", 2)]
        for name, number in [*sections, ("Solutions", 2 + len(self._puzzles))]:
            self._document.write(fit_text(self._fonts, [name], 10, width - 40, 14), left, top - 2)
            self._document.write(Paragraph([str(number)], 10), left + width, top - 2, RIGHT)
            top -= _CONTENTS_LINE
            self._document.draw_rule(left, top, width, 0.35, 0.7)

    def _draw_page(self, page: BookPage, part: str) -> None:
        width, top = self._width - 2 * _MARGIN, self._height - 30
        self._document.write(
            fit_text(self._fonts, [self._title], 8, width - 70, 11), _MARGIN, top, LEFT, MUTED
        )
        self._document.write(Paragraph([part], 8, bold=True), _MARGIN + width, top, RIGHT, MUTED)
        self._document.draw_grid(page, _MARGIN, self._height - _HEAD)
        self._document.write(Paragraph([str(self._document.page_number)], 9), self._width / 2, 40, CENTRE)
        self._document.end_page()
