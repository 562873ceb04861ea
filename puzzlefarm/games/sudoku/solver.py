"""A rule-based solver, which works as a person does: it always applies the simplest technique that helps.

No technique assumes that the solution is unique. The solver works on the bitboards drawn in `marks.py`.
"""

from typing import NamedTuple

from puzzlefarm.games.sudoku import grades
from puzzlefarm.games.sudoku.chains import forcing_chains
from puzzlefarm.games.sudoku.common_peers import locked_candidates, simple_colouring, wing
from puzzlefarm.games.sudoku.marks import EMPTY, Marks, Pattern
from puzzlefarm.games.sudoku.singles import write_singles
from puzzlefarm.games.sudoku.subsets import fish, subset
from puzzlefarm.kit.bits import size
from puzzlefarm.kit.kernels import inlined, kernel

_EFFORT_PER_SQUARE = 10


class Solve(NamedTuple):
    """How far the solver got, and what it needed."""

    finished: bool
    hardest: int
    chain: int
    """The length of the longest forcing chain that it needed."""
    effort: int
    """The sum, over all steps, of the empty squares that had to be searched for each deduction found."""


@kernel
def eliminate(side: int, marks: Marks, technique: int) -> Pattern:
    """Apply one technique once. It must be harder than singles and simpler than forcing chains."""
    if technique == grades.LOCKED_CANDIDATES:
        return locked_candidates(side, marks)
    if technique == grades.SIMPLE_COLOURING:
        return simple_colouring(side, marks)
    if technique in (grades.XY_WING, grades.XYZ_WING):
        return wing(side, marks, technique == grades.XYZ_WING)
    if technique in (grades.X_WING, grades.SWORDFISH):
        return fish(side, marks, 2 if technique == grades.X_WING else 3)
    count = 2 if technique in (grades.NAKED_PAIR, grades.HIDDEN_PAIR) else 3
    return subset(side, marks, count, technique in (grades.HIDDEN_PAIR, grades.HIDDEN_TRIPLE))


@inlined
def deduce(side: int, marks: Marks, technique: int, measured: bool) -> tuple[int, int]:
    """Take one step by any technique. Return how many deductions it made, and its chain's length or 0."""
    length = 0
    if technique <= grades.NAKED_SINGLE:
        found = write_singles(side, marks, technique == grades.HIDDEN_SINGLE)
    elif technique == grades.FORCING_CHAIN:
        length = forcing_chains(side, marks, measured)
        found = min(length, 1)
    else:
        found = 1 if eliminate(side, marks, technique).places else 0
    return found, length


@kernel
def solve(side: int, marks: Marks, ceiling: int, measured: bool) -> Solve:
    """Apply the techniques up to `ceiling` until the grid is full or none helps. The grid must be solvable.

    Unless `measured`, it takes the first chain and not the shortest, which reaches the same grid sooner.
    """
    technique = hardest = grades.HIDDEN_SINGLE
    chain = effort = 0
    while marks[EMPTY] and technique <= ceiling:
        empty = size(marks[EMPTY])
        found, length = deduce(side, marks, technique, measured)
        if found > 0:
            chain = max(chain, length)
            effort += _EFFORT_PER_SQUARE * empty // found
            technique, hardest = grades.HIDDEN_SINGLE, max(hardest, technique)
        else:
            technique += 1
    return Solve(not marks[EMPTY], hardest, chain, effort)
