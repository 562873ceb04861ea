"""Explains steps to a player. Rows and columns count from 1, and a region is named by its first square."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlefarm.games.stars.grades import BLOCKING_SQUARE, CONFINED_LINE, CONFINED_REGION, LAST_SQUARE
from puzzlefarm.games.stars.model import NAMES, Puzzle
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.wording import listed, square_name
from puzzlefarm.models import Json


class Units(NamedTuple):
    """A set of units, as indexes by kind."""

    rows: list[int]
    columns: list[int]
    regions: list[int]

    @classmethod
    def of(cls, mask: int, side: int) -> "Units":
        return cls(
            *([index for index in range(side) if mask >> kind * side + index & 1] for kind in range(3))
        )

    def to_dict(self) -> Json:
        return {"rows": self.rows, "columns": self.columns, "regions": [NAMES[one] for one in self.regions]}

    @property
    def noun(self) -> str:
        return "row" if self.rows else "column" if self.columns else "region"


def sentence_of(puzzle: Puzzle, technique: int, start: Units, within: Units, decided: Sequence[Cell]) -> str:
    subject = _name(puzzle, start)
    if technique == LAST_SQUARE:
        return f"Only one square is left for the star of {subject}. Put it at {square_name(decided[0])}."
    if technique == BLOCKING_SQUARE:
        squares = listed([square_name(cell) for cell in decided], "; ", "; or ")
        them = "it" if len(decided) == 1 else "them"
        return f"A star at {squares} would leave no square for the star of {subject}. Cross {them} out."
    bound = _name(puzzle, within)
    if technique in (CONFINED_REGION, CONFINED_LINE):
        return f"The star of {subject} must be in {bound}. Cross out the rest of that {within.noun}."
    return (
        f"The {sum(map(len, start))} stars of {subject} must all be in {bound}, which can hold no more. "
        f"Cross out the rest of those {within.noun}s."
    )


def _name(puzzle: Puzzle, units: Units) -> str:
    """Name some units, which must all be of one kind."""
    noun = units.noun + "s" * (sum(map(len, units)) > 1)
    if not units.regions:
        return f"{noun} {listed([str(line + 1) for line in units.rows + units.columns])}"
    squares = "".join(puzzle.regions)
    firsts = [f"({square_name(divmod(squares.index(NAMES[one]), puzzle.side))})" for one in units.regions]
    return f"the {noun} at {listed(firsts)}"
