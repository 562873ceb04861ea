"""A puzzle's spans, and what a position knows of each, in plain Python."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from puzzlefarm.games.bridges.model import Position, Puzzle, cells_along
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import Move

Span = tuple[Cell, Cell]
"""Two islands that face each other, in reading order."""


class Layout:
    """The islands' numbers, the spans in reading order, and the pairs of spans that cross."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.numbers = puzzle.islands
        across = [(a, b) for a, b in pairwise(self.numbers) if a[0] == b[0]]
        down = [(a, b) for a, b in pairwise(sorted(self.numbers, key=lambda cell: cell[1])) if a[1] == b[1]]
        self.spans = sorted(across + down)
        self.neighbours: dict[Cell, dict[Cell, Span]] = defaultdict(dict)
        for a, b in self.spans:
            self.neighbours[a][b] = self.neighbours[b][a] = a, b
        over = {cell: span for span in across for cell in cells_along(*span)[1:-1]}
        self.crossings = [
            (over[cell], span) for span in down for cell in cells_along(*span)[1:-1] if cell in over
        ]


@dataclass(frozen=True)
class Known:
    """The fewest and the most bridges that each span can have."""

    layout: Layout
    low: Mapping[Span, int]
    high: Mapping[Span, int]

    def after(self, moves: Iterable[Move]) -> Self:
        low, high = self.low, self.high
        for move in moves:
            span, count = span_of(move), int(move.value)
            if move.kind == "link":
                low = {**low, span: max(low[span], count)}
            else:
                high = {**high, span: min(high[span], count)}
        return type(self)(self.layout, low, high)

    def total(self, counts: Mapping[Span, int], island: Cell) -> int:
        """Return the sum of `counts`, which is `low` or `high`, over an island's spans."""
        return sum(map(counts.__getitem__, self.layout.neighbours[island].values()))

    def lacking(self, island: Cell) -> int:
        return self.layout.numbers[island] - self.total(self.low, island)


def known_in(puzzle: Puzzle, position: Position) -> Known:
    """Read a position. A span that ends at a 1 is known to have at most one bridge."""
    layout = Layout(puzzle)
    built, limits = ({(a, b): count for a, b, count in each} for each in (position.bridges, position.limits))
    return Known(
        layout,
        {span: built.get(span, 0) for span in layout.spans},
        {(a, b): min(limits.get((a, b), 2), layout.numbers[a], layout.numbers[b]) for a, b in layout.spans},
    )


def span_of(move: Move) -> Span:
    if move.to is None:
        raise ValueError(f"A move in Bridges needs two islands, and this has only {list(move.cell)}.")
    return move.cell, move.to
