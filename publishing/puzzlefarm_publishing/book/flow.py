"""Sets a volume's headings, prose and contents down the page, and starts a new page when one is full."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from puzzlefarm_publishing.book.document import CENTRE, LEFT, RIGHT, Document
from puzzlefarm_publishing.book.fonts import Fonts
from puzzlefarm_publishing.book.layout import BookPage, Paragraph
from puzzlefarm_publishing.book.paper import Paper

_NUMBER_COLUMN = 36

Drawing = Callable[[Document, float], object]
"""Draws something on a page, given the left edge of the text, which differs on odd and even pages."""


@dataclass
class Page:
    """A page of a volume. Pages refer to one another, so none is drawn until all have their numbers."""

    drawings: list[Drawing] = field(default_factory=list)
    bookmarks: list[tuple[str, int]] = field(default_factory=list)
    """Each has a name and a depth."""
    heads: tuple[str, str] | None = None
    """Its running head if it is a left-hand page, and if it is a right-hand one."""
    is_numbered: bool = True
    number: int = 0
    see: tuple[str, list["Page"]] | None = None
    """What its foot refers to, and the pages where that is."""


class Flow:
    """A run of pages, and the place on the last one where the next thing goes."""

    def __init__(self, paper: Paper, fonts: Fonts) -> None:
        self._paper, self._fonts = paper, fonts
        self.pages: list[Page] = []
        self._used = 0.0

    @property
    def room(self) -> float:
        return self._paper.text_height - self._used

    def new_page(self) -> Page:
        self.pages.append(Page())
        self._used = 0
        return self.pages[-1]

    def end_on_the_left(self) -> None:
        """Add a blank page if the next would not be a right-hand one."""
        if len(self.pages) % 2:
            self.new_page().is_numbered = False

    def skip(self, height: float) -> None:
        self._used += height

    def keep_together(self, height: float) -> None:
        """Start a new page unless this one has `height` left."""
        if height > self.room:
            self.new_page()

    def text(self, paragraph: Paragraph, centred: bool = False, grey: float = 0) -> None:
        x, align = (self._paper.text_width / 2, CENTRE) if centred else (0, LEFT)
        for line in paragraph.lines:
            self.keep_together(paragraph.leading)
            self._line(replace(paragraph, lines=[line]), x, align, grey)

    def rule(self, weight: float) -> None:
        width, y = self._paper.text_width, self._top
        self._add(lambda document, left: document.draw_rule(left, y, width, weight))

    def grid(self, page: BookPage) -> None:
        top = self._top
        self._add(lambda document, left: document.draw_grid(page, left, top))

    def contents_line(self, name: str, target: Page, size: float, indent: float = 0) -> None:
        """List a name and its page's number. A line that is not indented is bold."""
        width, bold = self._paper.text_width, not indent
        paragraph = Paragraph(self._fonts.wrap(name, size, width - indent - _NUMBER_COLUMN, bold), size, bold)
        self.keep_together(paragraph.height + 0.5 * size)
        top, bottom = self._top, self._top - paragraph.height

        def draw(document: Document, left: float) -> None:
            document.write(paragraph, left + indent, top)
            number = replace(paragraph, lines=[str(target.number)])
            document.write(number, left + width, bottom + number.height, RIGHT)
            document.draw_rule(left + indent, bottom - 1, width - indent, 0.35, 0.7)

        self._add(draw)
        self.skip(paragraph.height + 0.5 * size)

    @property
    def _top(self) -> float:
        return self._paper.text_top - self._used

    def _line(self, line: Paragraph, x: float, align: float, grey: float) -> None:
        top = self._top
        self._add(lambda document, left: document.write(line, left + x, top, align, grey))
        self.skip(line.height)

    def _add(self, drawing: Drawing) -> None:
        self.pages[-1].drawings.append(drawing)
