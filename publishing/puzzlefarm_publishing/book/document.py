"""A PDF that is being drawn, page by page: its paragraphs, rules, grids of puzzles and bookmarks."""

from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from puzzlefarm_publishing.book.fonts import Fonts, default_font
from puzzlefarm_publishing.book.layout import COLUMN_GAP, PADDING, ROW_GAP, Block, BookPage, Paragraph
from puzzlefarm_publishing.book.paint import paint
from puzzlefarm_publishing.book.paper import Paper

MUTED = 0.3
LEFT, CENTRE, RIGHT = 0, 0.5, 1


class Document:
    """Draws on the current page. Coordinates are in points from its bottom left corner."""

    def __init__(self, paper: Paper, fonts: Fonts, title: str, subject: str) -> None:
        self._fonts = fonts
        # Boards always use the default font, because they need its bold face and are measured for it.
        self._board_fonts = Fonts()
        self._bytes = BytesIO()
        self._canvas = Canvas(
            self._bytes,
            (paper.width, paper.height),
            invariant=True,
            initialFontName=default_font().fontName,  # type: ignore[arg-type]
            lang="en",
        )
        self._canvas.setTitle(title)
        self._canvas.setSubject(subject)
        self._canvas.setAuthor("")
        self._canvas.setCreator("Puzzlefarm")
        self._canvas.showOutline()

    @property
    def page_number(self) -> int:
        return self._canvas.getPageNumber()

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._bytes.getvalue()

    def bookmark(self, name: str, depth: int, index: int = 0) -> None:
        """Add the page to the outline. `index` tells apart the page's bookmarks of one depth."""
        key = f"{self.page_number}-{depth}-{index}"
        self._canvas.bookmarkPage(key)
        self._canvas.addOutlineEntry(name, key, depth)

    def draw_grid(self, page: BookPage, left: float, top: float) -> None:
        for index, block in enumerate(page.blocks):
            row, column = divmod(index, page.columns)
            x, y = left + column * (page.column_width + COLUMN_GAP), top - row * (page.row_height + ROW_GAP)
            self._draw_block(block, page, x, y)

    def _draw_block(self, block: Block, page: BookPage, left: float, top: float) -> None:
        width, drawing = page.column_width, block.entry.drawing
        top -= page.head_height
        self.write(block.heading, left, top + block.heading.height)
        self.write(block.aside, left + width, top + block.aside.height, RIGHT, MUTED)
        self.draw_rule(left, top - 1, width, 0.5)
        top -= 2 * PADDING
        if drawing:
            inset = (width - drawing.width * page.scale) / 2
            paint(self._canvas, self._board_fonts, drawing, left + inset, top, page.scale)
            top -= drawing.height * page.scale
        for paragraph in block.below:
            # Centre the paragraph as a whole, but align its lines left, so that a list is easy to read.
            widest = max((self._fonts.width(line, paragraph.size) for line in paragraph.lines), default=0)
            top = self.write(paragraph, left + (width - widest) / 2, top)

    def write(
        self, paragraph: Paragraph, x: float, top: float, align: float = LEFT, grey: float = 0
    ) -> float:
        """Write a paragraph, and return the y coordinate of its bottom."""
        self._canvas.setFillGray(grey)
        for index, line in enumerate(paragraph.lines):
            start = x - align * self._fonts.width(line, paragraph.size, paragraph.bold)
            baseline = top - index * paragraph.leading - paragraph.size
            self._fonts.write(self._canvas, start, baseline, line, paragraph.size, paragraph.bold)
        return top - paragraph.height

    def draw_rule(self, left: float, y: float, width: float, weight: float, grey: float = 0) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(weight)
        self._canvas.line(left, y, left + width, y)
