"""Pictures as text, for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.walls import Corner, ends_of
from puzzlefarm.picture import Barrier, Disc, Figure, Fill, Highlight, Label, Panel, Picture, Tile, Track

# Each is indexed by the lines that leave a point: 1 for up, 2 for down, 4 for left and 8 for right.
_JOINTS = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋"
_BENDS = "•╵╷│╴╯╮┤╶╰╭├─┴┬┼"
_DOUBLED = "•║║║═╝╗╣═╚╔╠═╩╦╬"
_HEADS = "•▼▲•▶•••◀•••••••"
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_WAYS = {(-1, 0): _UP, (1, 0): _DOWN, (0, -1): _LEFT, (0, 1): _RIGHT}


def as_text(picture: Picture) -> str:
    lines = _side_by_side([_captioned(_framed(panel), panel) for panel in picture.panels])
    if picture.insets:
        lines += ["", *_side_by_side([[one.caption, *_Grid(one).lines()] for one in picture.insets])]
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
    grid = _Grid(panel)
    rows = grid.lines(framed=True)
    rule = "─" * len(rows[0])
    labels = dict(zip(grid.line_of_each_row(), panel.row_labels, strict=False))
    body = [f"│{row}│ {labels.get(place, '')}".rstrip() for place, row in enumerate(rows)]
    under = [f"  {grid.column_labels()}"] if panel.column_labels else []
    return [f"┌{rule}┐", *body, f"└{rule}┘", *under]


class _Grid:
    """A panel's cells as characters.

    Barriers need room between the cells. Every row and column gets that room, unless the barriers are
    only whole lines, as round Sudoku's boxes.
    """

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._glyphs: dict[Cell, str] = {}
        self._links: dict[tuple[Cell, Cell], str] = {}
        self._brackets: dict[Cell, str] = {}
        self.barriers: set[tuple[Corner, Corner]] = set()
        for mark in panel.marks:
            match mark:
                case Label() | Disc() | Tile():
                    self._glyphs[mark.cell] = mark.text
                case Fill() | Figure():
                    self._glyphs[mark.cell] = mark.glyph
                case Track():
                    self._lay(mark)
                case Barrier():
                    self.barriers.add(ends_of(mark.wall))
                case Highlight():
                    self._brackets[mark.cell] = mark.brackets
        # If any cell has brackets, all get room for them.
        self._pad = int(bool(self._brackets))
        self._room = max(map(len, [*self._glyphs.values(), *panel.column_labels]), default=1) or 1
        self._ruled_rows = {a[0] for a, b in self.barriers if a[0] == b[0]}
        self._ruled_columns = {a[1] for a, b in self.barriers if a[1] == b[1]}
        if len(self.barriers) < len(self._ruled_rows) * panel.width + len(self._ruled_columns) * panel.height:
            self._ruled_rows, self._ruled_columns = set(range(1, panel.height)), set(range(1, panel.width))

    def _lay(self, track: Track) -> None:
        glyphs, ways = _DOUBLED if track.doubled else _BENDS, dict.fromkeys(track.cells, 0)
        for a, b in pairwise(track.cells):
            if way := _WAYS.get((b[0] - a[0], b[1] - a[1])):
                ways[a] |= way
                ways[b] |= _WAYS[a[0] - b[0], a[1] - b[1]]
                self._links[min(a, b), max(a, b)] = glyphs[_UP | _DOWN if a[1] == b[1] else _LEFT | _RIGHT]
        self._glyphs |= {cell: glyphs[way] for cell, way in ways.items()}
        if track.headed and track.cells:
            self._glyphs[track.cells[-1]] = _HEADS[ways[track.cells[-1]]]

    def lines(self, framed: bool = False) -> list[str]:
        """Return the lines of text. With `framed` they have a margin, which barriers cross to meet the
        frame.
        """
        margin = " " * (framed or bool(self.barriers))
        lines = []
        for row in range(self._panel.height):
            if row in self._ruled_rows:
                lines.append("".join(self._rule_above(row)))
            lines.append(margin + "".join(self._row(row)) + margin)
        return lines

    def line_of_each_row(self) -> list[int]:
        return [row + sum(one <= row for one in self._ruled_rows) for row in range(self._panel.height)]

    def column_labels(self) -> str:
        return "".join(
            " " * self._gap_before(column) + label.rjust(self._room + self._pad) + " " * self._pad
            for column, label in enumerate(self._panel.column_labels)
        )

    def _gap_before(self, column: int) -> int:
        return 3 if column in self._ruled_columns else min(column, 1 - self._pad)

    def _row(self, row: int) -> Iterator[str]:
        for column in range(self._panel.width):
            link = self._links.get(((row, column - 1), (row, column)), " ")
            parted = ((row, column), (row + 1, column)) in self.barriers
            yield " ┃ " if parted else link * self._gap_before(column)
            onward = self._links.get(((row, column), (row, column + 1)), " ")
            sides = self._brackets.get((row, column), link + onward)
            glyph = self._glyphs.get((row, column), "").rjust(self._room, link)
            yield sides[0] + glyph + sides[1] if self._pad else glyph

    def _rule_above(self, row: int) -> Iterator[str]:
        left = False
        for column in range(self._panel.width):
            corner = row, column
            right = (corner, (row, column + 1)) in self.barriers
            stroke = "━" if right else " "
            if column in self._ruled_columns:
                up = ((row - 1, column), corner) in self.barriers
                down = (corner, (row + 1, column)) in self.barriers
                yield ("━" if left else " ") + _JOINTS[up + 2 * down + 4 * left + 8 * right]
            link = self._links.get(((row - 1, column), corner), stroke)
            before = self._room + self._pad * (column in self._ruled_columns or column == 0)
            yield stroke * before + link + stroke * self._pad
            left = right
        yield "━" if left else " "
