"""A position's marks, and where they let the missing ships lie, in plain Python."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from puzzlefarm.games.ships.model import (
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    UNKNOWN,
    WATER,
    Position,
    Puzzle,
)
from puzzlefarm.kit.cells import Cell, all_cells, beside
from puzzlefarm.kit.rows import Rows
from puzzlefarm.steps import Move, Phrase, phrase

SHIP = "ship"
"""The value of every move."""


class Line(NamedTuple):
    name: Phrase
    cells: frozenset[Cell]
    target: int


class Placement(NamedTuple):
    """One way in which a ship could lie on the empty board."""

    cells: frozenset[Cell]
    ends: frozenset[Cell]
    """The squares just past its ends, or on all four sides of a single."""
    around: frozenset[Cell]
    line: Line


class Layout:
    """A puzzle's lines, and the placements that agree with its given squares."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.fleet = puzzle, Counter(puzzle.fleet)
        self.given = {cell: puzzle.given[cell[0]][cell[1]] for cell in all_cells(puzzle.height, puzzle.width)}
        self.cells = frozenset(self.given)
        self.rows, self.columns = (
            [
                Line(
                    phrase(name, number=at + 1),
                    frozenset(one for one in self.given if one[axis] == at),
                    count,
                )
                for at, count in enumerate(counts)
            ]
            for axis, (name, counts) in enumerate((("row", puzzle.rows), ("column", puzzle.cols)))
        )

    @cached_property
    def of_length(self) -> dict[int, list[Placement]]:
        return {length: list(self._placements(length)) for length in range(1, self.puzzle.fleet[0] + 1)}

    @cached_property
    def through(self) -> dict[Cell, list[Placement]]:
        through = defaultdict(list)
        for placements in self.of_length.values():
            for placement in placements:
                for cell in placement.cells:
                    through[cell].append(placement)
        return through

    @cached_property
    def starting_at(self) -> dict[Cell, list[Placement]]:
        return {cell: [one for one in self.through[cell] if min(one.cells) == cell] for cell in self.given}

    def _placements(self, length: int) -> Iterator[Placement]:
        inner = MIDDLE * (length - 2)
        ways = [(self.rows, LEFT_END + inner + RIGHT_END), (self.columns, TOP_END + inner + BOTTOM_END)]
        for lines, shapes in ways if length > 1 else [(self.rows, SINGLE)]:
            for line in (line for line in lines if line.target >= length):
                squares = sorted(line.cells)
                for start in range(len(squares) - length + 1):
                    cells = squares[start : start + length]
                    pairs = zip(cells, shapes, strict=True)
                    if all(self.given[cell] in (UNKNOWN, PIECE, shape) for cell, shape in pairs):
                        yield self._placement(frozenset(cells), line)

    def _placement(self, cells: frozenset[Cell], line: Line) -> Placement:
        sides = frozenset(one for cell in cells for one in beside(cell) if one in self.given) - cells
        corners = {one for cell in cells for one in corners_of(cell) if one in self.given}
        return Placement(cells, sides & line.cells if len(cells) > 1 else sides, sides | corners, line)


@dataclass(frozen=True)
class Marks:
    """The squares that are known to be ship, and those known to be water. Both include the given ones."""

    layout: Layout
    ships: frozenset[Cell]
    water: frozenset[Cell]

    def after(self, moves: Iterable[Move]) -> Self:
        ships, water = set(self.ships), set(self.water)
        for move in moves:
            (ships if move.kind == "place" else water).add(move.cell)
        return type(self)(self.layout, frozenset(ships), frozenset(water))

    def is_blocked(self, cell: Cell) -> bool:
        return cell in self.water or cell not in self.layout.given

    def open_among(self, cells: Iterable[Cell]) -> list[Cell]:
        return sorted(self.layout.cells.intersection(cells) - self.ships - self.water)

    def is_found(self, ship: Placement) -> bool:
        """A ship is found once it has water at both ends."""
        return ship.cells <= self.ships and ship.ends <= self.water

    @cached_property
    def found(self) -> dict[int, list[Placement]]:
        """The found ships by length."""
        found: dict[int, list[Placement]] = {length: [] for length in self.layout.of_length}
        for cell in self.ships:
            for ship in filter(self.is_found, self.layout.starting_at[cell]):
                found[len(ship.cells)].append(ship)
        return found

    def missing(self, length: int) -> int:
        return self.layout.fleet[length] - len(self.found[length])

    def berths(self, placements: Iterable[Placement]) -> Iterator[Placement]:
        """Give those in which a missing ship could lie."""
        for ship in placements:
            if (
                ship.cells.isdisjoint(self.water)
                and ship.around.isdisjoint(self.ships)
                and len(ship.line.cells & self.ships | ship.cells) <= ship.line.target
                and self.missing(len(ship.cells)) > 0
                and not self.is_found(ship)
            ):
                yield ship


def marks_in(puzzle: Puzzle, position: Position) -> Marks:
    symbols = symbols_in(puzzle.given) | symbols_in(position.grid)
    water = frozenset(cell for cell, symbol in symbols.items() if symbol == WATER)
    return Marks(Layout(puzzle), frozenset(symbols) - water, water)


def symbols_in(rows: Rows) -> dict[Cell, str]:
    """Return `PIECE` or `WATER` for each square that is not unknown."""
    return {
        (row, column): WATER if symbol == WATER else PIECE
        for row, symbols in enumerate(rows)
        for column, symbol in enumerate(symbols)
        if symbol != UNKNOWN
    }


def corners_of(cell: Cell) -> list[Cell]:
    return [(cell[0] + down, cell[1] + right) for down in (-1, 1) for right in (-1, 1)]


def ships_at(cells: Iterable[Cell]) -> list[Move]:
    return [Move("place", cell, SHIP) for cell in cells]


def water_at(cells: Iterable[Cell]) -> list[Move]:
    return [Move("rule-out", cell, SHIP) for cell in cells]
