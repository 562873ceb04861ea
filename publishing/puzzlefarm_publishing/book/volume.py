"""Lays collections out for binding: a title page, contents, a part for each, and all their solutions."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reportlab.lib.units import mm

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.rendering.shapes import CELL
from puzzlefarm_publishing.book.design import Design
from puzzlefarm_publishing.book.document import LEFT, MUTED, RIGHT, Document
from puzzlefarm_publishing.book.entries import BookEntry, described, entries_of
from puzzlefarm_publishing.book.examples import example_for
from puzzlefarm_publishing.book.flow import Flow, Page
from puzzlefarm_publishing.book.fonts import Fonts
from puzzlefarm_publishing.book.layout import BookPage, Paginator, Paragraph, Style, fit_text, sections_of
from puzzlefarm_publishing.editions import WITHDRAWN, Edition
from puzzlefarm_publishing.wording import counted

log = logging.getLogger(__name__)

# A puzzle needs room for a pencil: at a scale of 0.5, a square is 7 mm wide. A solution need only be read.
_PUZZLES = Style({12: 0.7, 6: 0.55, 4: 0.5, 2: 0.45}, 1.1, 11, 8, smallest_size=6.5)
_SOLUTIONS = Style({20: 0.33, 12: 0.3, 9: 0.3, 6: 0.28, 4: 0.26, 2: 0.26}, 0.5, 8, 6.5, smallest_size=6)
_EXAMPLE = Style({2: 0.26}, 0.6, 9, 7, smallest_size=6)
_PENCIL_MM = 4
_SMALLEST_SQUARE_MM = 2
_RUNNING_SIZE = 7.5


@dataclass
class _Part:
    """A collection's entries, and the pages that they are given."""

    edition: Edition
    puzzles: list[BookEntry]
    solutions: list[BookEntry]
    opening: Page
    chapters: list[tuple[str, Page]]
    puzzle_pages: list[Page]
    """The page of each puzzle."""
    solution_pages: list[Page]


def games_in_words(editions: Sequence[Edition]) -> str:
    """Name the editions' games, as in "Sudoku, Stars and Trail"."""
    *others, last = dict.fromkeys(edition.game.about.name.title() for edition in editions)
    return f"{', '.join(others)} and {last}" if others else last


class Volume:
    """A book with facing pages. Odd pages are on the right, so their gutter is on the left."""

    def __init__(self, editions: Sequence[Edition], title: str, design: Design, fonts: Fonts) -> None:
        self._editions, self._title, self._design, self._fonts = editions, title, design, fonts
        self._paper = design.page
        self._size = min(max(min(self._paper.width, self._paper.height) / 43, 8.5), 11)
        """The type size of prose, of which the sizes of headings are multiples."""
        front, body = Flow(self._paper, fonts), Flow(self._paper, fonts)
        parts = [self._add_part(body, edition, number) for number, edition in enumerate(editions, 1)]
        self._add_solutions(body, parts)
        self._add_title_page(front)
        self._add_contents(front, parts)
        self._pages = [*front.pages, *body.pages]
        for number, page in enumerate(self._pages, 1):
            page.number = number
        self.length = len(self._pages)

    def render(self) -> bytes:
        paper = self._paper
        document = Document(paper, self._fonts, self._title, self._subtitle())
        for page in self._pages:
            left = paper.inner_margin if page.number % 2 else paper.margin
            for index, (name, depth) in enumerate(page.bookmarks):
                document.bookmark(name, depth, index)
            if page.heads:
                self._draw_head(document, page.heads[page.number % 2], page, left)
            for drawing in page.drawings:
                drawing(document, left)
            if page.is_numbered:
                self._draw_foot(document, page, left)
            document.end_page()
        return document.finish()

    def _subtitle(self) -> str:
        if len(self._editions) == 1:
            return described(self._editions[0])
        count = counted(sum(len(edition.records) for edition in self._editions), "puzzle")
        games = games_in_words(self._editions)
        return count if games == self._title else f"{count}: {games}"

    def _add_title_page(self, flow: Flow) -> None:
        height = self._paper.text_height
        flow.new_page().is_numbered = False
        flow.skip(height / 6)
        flow.rule(3)
        flow.skip(height / 20)
        flow.text(self._display(self._title, 3.2, height / 3), centred=True)
        flow.skip(height / 40)
        flow.text(self._display(self._subtitle(), 1.2, height / 4, bold=False), centred=True, grey=MUTED)
        flow.skip(height / 20)
        flow.rule(0.8)
        flow.end_on_the_left()

    def _add_contents(self, flow: Flow, parts: Sequence[_Part]) -> None:
        size = self._size
        flow.new_page().bookmarks.append(("Contents", 0))
        flow.text(self._display("Contents", 1.8, self._paper.text_height / 4))
        groups = [(part.edition.row.name, part.opening, part.chapters) for part in parts]
        solutions = [(part.edition.row.name, part.solution_pages[0]) for part in parts]
        for name, page, lines in [*groups, ("Solutions", solutions[0][1], solutions if parts[1:] else [])]:
            flow.skip(size)
            flow.keep_together(4 * size)
            flow.contents_line(name, page, size)
            for line in lines:
                flow.contents_line(*line, size - 0.5, indent=1.2 * size)
        flow.end_on_the_left()

    def _add_part(self, flow: Flow, edition: Edition, number: int) -> _Part:
        name = edition.row.name
        if not edition.records:
            raise BadInput(f"{quoted(name)} has no puzzles to print.")
        pairs = list(entries_of(edition.records, most_codes=2 if self._design.codes else 0))
        part = _Part(edition, [a for a, _ in pairs], [b for _, b in pairs], flow.new_page(), [], [], [])
        part.opening.bookmarks.append((name, 0))
        after_opening = len(flow.pages)
        self._add_opening(flow, edition, number)
        grids, first = self._puzzle_grids(part), len(flow.pages)
        for grid in grids:
            page = flow.new_page()
            flow.grid(grid)
            part.puzzle_pages += [page] * len(grid.blocks)
        for page in flow.pages[after_opening:]:
            page.heads = self._title, name
        part.chapters = [(chapter, flow.pages[index]) for chapter, index in sections_of(grids, first)]
        for chapter, page in part.chapters:
            page.bookmarks.append((chapter, 1))
        flow.end_on_the_left()
        return part

    def _add_opening(self, flow: Flow, edition: Edition, number: int) -> None:
        about, size, height = edition.game.about, self._size, self._paper.text_height
        if len(self._editions) > 1:
            flow.text(Paragraph([f"Part {number}"], size, bold=True), grey=MUTED)
        flow.text(self._display(edition.row.name, 2.2, height / 4))
        flow.text(self._display(described(edition), 1, height / 5, bold=False), grey=MUTED)
        flow.skip(0.7 * size)
        flow.rule(1.5)
        codes = "The codes under a puzzle identify it. " if self._design.codes else ""
        key = f"{about.drawing_in_words} {codes}The foot of each page says where its solutions are.".strip()
        for heading, text in (("Rules", about.rules_in_words), ("Reading the puzzles", key)):
            flow.skip(1.2 * size)
            flow.keep_together(4.5 * size)
            flow.text(Paragraph([heading], 1.15 * size, bold=True))
            flow.skip(0.3 * size)
            flow.text(Paragraph(self._fonts.wrap(text, size, self._paper.text_width), size))
        flow.skip(1.8 * size)
        printed = [
            record for one in self._editions for record in one.records if WITHDRAWN not in record.extras
        ]
        self._add_example(flow, example_for(edition, printed))

    def _add_example(self, flow: Flow, example: Sequence[BookEntry]) -> None:
        """Put the example under the rules if both of its boards fit there, and otherwise overleaf."""
        rest = replace(self._paginator(_EXAMPLE), height=flow.room)
        grids = list(rest.pages(example)) if rest.grids(len(example)) else []
        if len(grids) == 1:
            flow.grid(grids[0])
            return
        whole = self._paginator(_EXAMPLE)
        grids = list(whole.pages(example))
        for grid in whole.pages(example, per_page=1) if grids[1:] else grids:
            flow.new_page()
            flow.grid(grid)

    def _puzzle_grids(self, part: _Part) -> list[BookPage]:
        """Divide the puzzles among pages. Refuse squares too small to see, and warn of cramped ones."""
        paginator, per_page = self._paginator(_PUZZLES), self._design.per_page
        name, paper = quoted(part.edition.row.name), self._paper.name
        too_many = BadInput(f"{per_page} puzzles of {name} do not fit on {paper} paper. Lower --per-page.")
        if per_page and not paginator.grids(per_page):
            raise too_many
        grids = list(paginator.pages(part.puzzles, per_page))
        square, is_shared = min(grid.scale for grid in grids) * CELL / mm, (per_page or 1) > 1
        if square < _SMALLEST_SQUARE_MM and is_shared:
            raise too_many
        if square < _PENCIL_MM:
            remedy = "Lower --per-page." if is_shared else "Choose a larger --paper."
            log.warning("%s has squares of %.1f mm, which is small for a pencil. %s", name, square, remedy)
        return grids

    def _add_solutions(self, flow: Flow, parts: Sequence[_Part]) -> None:
        for part in parts:
            name = part.edition.row.name
            text = f"Solutions: {name}" if parts[1:] else "Solutions"
            heading = self._display(text, 1.4, self._paper.text_height / 8)
            gap = self._size
            for grid in self._paginator(_SOLUTIONS).pages(part.solutions, heading=heading.height + gap):
                page = flow.new_page()
                if part.solution_pages:
                    page.heads = text, text
                else:
                    page.bookmarks += [("Solutions", 0)] * (part is parts[0]) + [(name, 1)]
                    flow.text(heading)
                    flow.skip(gap)
                flow.grid(grid)
                part.solution_pages += [page] * len(grid.blocks)
            for puzzle, solution in zip(part.puzzle_pages, part.solution_pages, strict=True):
                puzzle.see = "Solutions", [*(puzzle.see[1] if puzzle.see else []), solution]
                solution.see = "Puzzles", [*(solution.see[1] if solution.see else []), puzzle]
        flow.end_on_the_left()

    def _paginator(self, style: Style) -> Paginator:
        return Paginator(self._fonts, style, self._paper.text_width, self._paper.text_height, upright=False)

    def _display(self, text: str, times: float, height: float, bold: bool = True) -> Paragraph:
        """Fit a heading, at up to `times` the size of prose, and small enough that no word is split."""
        fonts, width = self._fonts, self._paper.text_width
        longest = max((fonts.width(word, 1, bold) for word in text.split()), default=0)
        size = max(min(times * self._size, 0.99 * width / (longest or 1)), self._size)
        return fit_text(fonts, [text], size, width, height, bold, smallest=_PUZZLES.smallest_size)

    def _draw_head(self, document: Document, text: str, page: Page, left: float) -> None:
        paper, outer = self._paper, RIGHT if page.number % 2 else LEFT
        line = fit_text(self._fonts, [text], _RUNNING_SIZE, paper.text_width, 10, smallest=_RUNNING_SIZE)
        document.write(line, left + outer * paper.text_width, paper.height - paper.margin, outer, MUTED)

    def _draw_foot(self, document: Document, page: Page, left: float) -> None:
        """Write the page's number on the outer side, and the pages that it refers to on the inner."""
        width, top = self._paper.text_width, self._paper.margin + 10
        outer, inner = (RIGHT, LEFT) if page.number % 2 else (LEFT, RIGHT)
        if page.see:
            what, pages = page.see
            first, last = pages[0].number, pages[-1].number
            where = f"page {first}" if first == last else f"pages {first}\N{EN DASH}{last}"
            line = Paragraph([f"{what}: {where}"], _RUNNING_SIZE)
            document.write(line, left + inner * width, top, inner, MUTED)
        number = Paragraph([str(page.number)], _RUNNING_SIZE + 1, bold=True)
        document.write(number, left + outer * width, top + 1, outer)
