"""Puts the solver's deductions and contradictions into words. Rows and columns count from 1."""

from collections.abc import Iterable
from typing import NamedTuple

from puzzlefarm.games.ships.grades import (
    BROKEN_LINE,
    CLASH,
    FORCED_LINE,
    FULL_LINE,
    NO_FIT,
    ONLY_PLACES,
    SHIP_END,
    SURPLUS_SHIP,
    UNFINISHED_SHIP,
    UNPLACEABLE_SHIP,
    WATER_ROUND,
)
from puzzlefarm.games.ships.model import MIDDLE, PIECE, SINGLE, UNKNOWN, WATER, Puzzle
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.vectors import STRIDE
from puzzlefarm.kit.wording import listed, square_name

Marks = dict[Cell, str]
"""`PIECE` or `WATER` for each square that is known."""

_MOST_NAMED = 3


class Deduction(NamedTuple):
    technique: int
    marks: Marks
    """The squares that this deduction decides."""
    subject: int
    """An index into `lines_of`, a place or a length, depending on the technique."""


class Line(NamedTuple):
    name: str
    cells: list[Cell]
    target: int
    pieces: int
    room: int
    """The number of squares that are not known to be water."""


def lines_of(puzzle: Puzzle, marks: Marks) -> list[Line]:
    """Return the rows, and then the columns."""

    def line(name: str, cells: list[Cell], count: int) -> Line:
        symbols = [marks.get(cell) for cell in cells]
        return Line(name, cells, count, symbols.count(PIECE), len(cells) - symbols.count(WATER))

    rows, columns = range(puzzle.height), range(puzzle.width)
    return [
        *(line(f"row {row + 1}", [(row, one) for one in columns], puzzle.rows[row]) for row in rows),
        *(line(f"column {col + 1}", [(one, col) for one in rows], puzzle.cols[col]) for col in columns),
    ]


def sentence_of(puzzle: Puzzle, marks: Marks, step: Deduction) -> str:
    technique, squares = step.technique, _named(step.marks)
    if technique in (FULL_LINE, FORCED_LINE):
        line = lines_of(puzzle, marks)[step.subject]
        name = line.name.capitalize()
        pieces = "one ship piece" if line.target == 1 else f"{line.target} ship pieces"
        if technique == FORCED_LINE:
            return f"{name} has only just room for its {pieces}, so every open square in it holds one."
        if not line.target:
            return f"{name} has no ship pieces, so all of it is water."
        return f"{name} already has its {pieces}, so the rest of it is water."
    if technique in (WATER_ROUND, SHIP_END):
        row, column = cell = divmod(step.subject, STRIDE)
        shape, piece = puzzle.given[row][column], square_name(cell)
        if technique == SHIP_END and shape == MIDDLE:
            return f"The middle piece at {piece} is blocked one way, so its ship must go on to {squares}."
        if technique == SHIP_END:
            return f"The piece at {piece} is the end of a longer ship, which goes on to {squares}."
        if shape in (UNKNOWN, PIECE, MIDDLE):
            return f"Ships are straight and never touch, so the piece at {piece} has water at its corners."
        if shape == SINGLE:
            return f"The piece at {piece} is a whole ship, so there is water all round it."
        return f"The piece at {piece} ends a ship, so there is water all round it but where the ship goes on."
    if technique == NO_FIT:
        return f"No ship that is still missing fits over {squares}, which must be water."
    if technique == UNFINISHED_SHIP:
        return f"A piece beside {squares} is unfinished: every missing ship that fits it covers that square."
    if technique == ONLY_PLACES:
        return f"There are just enough places for ships of length {step.subject}, so they cover {squares}."
    claims = [
        f"{verb} {_named(cells)}{so}"
        for verb, symbol, so in (("covers", PIECE, ""), ("touches", WATER, ", which must be water"))
        if (cells := [cell for cell in step.marks if step.marks[cell] == symbol])
    ]
    return f"Wherever a missing ship of length {step.subject} lies, it {', and '.join(claims)}."


def fault_of(puzzle: Puzzle, marks: Marks, step: Deduction) -> str:
    """Describe the contradiction that `step` reports."""
    if step.technique == BROKEN_LINE:
        line = next(line for line in lines_of(puzzle, marks) if not line.pieces <= line.target <= line.room)
        return f"{line.name} gets too {'many' if line.pieces > line.target else 'few'} ship pieces"
    if step.technique == SURPLUS_SHIP:
        return f"there are too many ships of length {step.subject}"
    if step.technique == UNPLACEABLE_SHIP:
        return f"a ship of length {step.subject} has nowhere to go"
    square = square_name(divmod(step.subject, STRIDE))
    if step.technique == CLASH:
        return f"the square at {square} has to be both ship and water"
    return f"no missing ship fits the piece at {square}"


def _named(cells: Iterable[Cell]) -> str:
    """Name cells, as in "row 2, columns 3 and 4". A long list is cut short, since the hint lists them all."""
    cells = list(cells)
    rows, columns = (sorted({str(cell[axis] + 1) for cell in cells}, key=int) for axis in (0, 1))
    if len(rows) == 1 or len(columns) == 1:
        return f"{_numbered('row', rows)}, {_numbered('column', columns)}"
    if len(cells) > _MOST_NAMED:
        return f"{square_name(cells[0])} and {len(cells) - 1} more squares"
    return " and ".join(map(square_name, cells))


def _numbered(noun: str, numbers: list[str]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers)}"
