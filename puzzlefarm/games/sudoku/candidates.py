"""A position as a set of candidates, and the constraints on them, in plain Python."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from puzzlefarm.errors import BadInput
from puzzlefarm.games.sudoku.geometry import peers_of, units_of
from puzzlefarm.games.sudoku.model import DIGITS, Position, Puzzle
from puzzlefarm.kit.hints import check_position

Candidate = tuple[int, int]
"""A place and a digit."""
Candidates = frozenset[Candidate]


@dataclass(frozen=True, slots=True)
class Constraint:
    """A square's need for a digit, or a unit's need for a place for one digit. One of `ways` must be true."""

    ways: Candidates
    unit: int | None = None


@dataclass(frozen=True, slots=True)
class CandidateGrid:
    """A grid's remaining candidates. `squares` has the digit of each square, or 0 if it is empty."""

    side: int
    squares: tuple[int, ...]
    candidates: Candidates

    @classmethod
    def of(cls, puzzle: Puzzle, position: Position) -> "CandidateGrid":
        """Read a position, in which clues prevail. Raises `BadInput` if it does not fit the puzzle."""
        check_fit(puzzle, position)
        side, clues, written = len(puzzle.grid), "".join(puzzle.grid), "".join(position.grid or puzzle.grid)
        squares = tuple(
            DIGITS.find(clue) + 1 or DIGITS.find(digit) + 1
            for clue, digit in zip(clues, written, strict=True)
        )
        candidates = frozenset(
            (place, digit)
            for place, peers in enumerate(peers_of(side))
            if not squares[place]
            for digit in {*range(1, side + 1)} - {squares[peer] for peer in peers}
        )
        struck = {(one.cell[0] * side + one.cell[1], one.digit) for one in position.ruled_out}
        return cls(side, squares, candidates - struck)

    @property
    def constraints(self) -> list[Constraint]:
        """Those not met yet, in the order that a player looks: boxes, rows, columns, then squares."""
        return [one for one in _constraints(self.side) if not one.ways.isdisjoint(self.candidates)]

    def single(self) -> tuple[Candidate, Constraint] | None:
        """Return the first candidate that is the only way left to meet a constraint."""
        for constraint in _constraints(self.side):
            if len(left := constraint.ways & self.candidates) == 1:
                return min(left), constraint
        return None

    def digits_at(self, place: int) -> list[int]:
        return [digit for digit in range(1, self.side + 1) if (place, digit) in self.candidates]

    def without(self, struck: Candidates) -> "CandidateGrid":
        return replace(self, candidates=self.candidates - struck)

    def with_digit(self, written: Candidate) -> "CandidateGrid":
        place, digit = written
        squares = (*self.squares[:place], digit, *self.squares[place + 1 :])
        return CandidateGrid(self.side, squares, self.candidates - rivals_of(self.side, written) - {written})


def check_fit(puzzle: Puzzle, position: Position) -> None:
    """Raise `BadInput` if the position belongs to a grid of another size."""
    side = len(puzzle.grid)
    if position.grid and len(position.grid) != side:
        raise BadInput(f"The position has {len(position.grid)} rows, and the puzzle has {side}.")
    check_position((one.cell for one in position.ruled_out), side, side)
    if (digit := max((one.digit for one in position.ruled_out), default=0)) > side:
        raise BadInput(f"The position rules out {digit}, and the puzzle's digits end at {side}.")


@cache
def rivals_of(side: int, candidate: Candidate) -> Candidates:
    """Return the candidates that cannot be true along with this one."""
    place, digit = candidate
    rivals = {*product([place], range(1, side + 1)), *product(peers_of(side)[place], [digit])}
    return frozenset(rivals - {candidate})


@cache
def constraints_on(side: int, candidate: Candidate) -> tuple[Constraint, ...]:
    """Return the four constraints that a candidate would meet."""
    return tuple(one for one in _constraints(side) if candidate in one.ways)


@cache
def _constraints(side: int) -> tuple[Constraint, ...]:
    digits = range(1, side + 1)
    in_units = (
        Constraint(frozenset(product(places, [digit])), unit)
        for unit, places in enumerate(units_of(side))
        for digit in digits
    )
    return *in_units, *(Constraint(frozenset(product([place], digits))) for place in range(side * side))
