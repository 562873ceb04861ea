"""The solver that works as a person does, simplest technique first. It never assumes one solution."""

from typing import NamedTuple

from puzzlefarm.games.sudoku.chains import forcing_chains
from puzzlefarm.games.sudoku.common_peers import locked_candidates, simple_colouring, wing
from puzzlefarm.games.sudoku.grades import (
    FORCING_CHAIN,
    HIDDEN_PAIR,
    HIDDEN_SINGLE,
    HIDDEN_TRIPLE,
    LOCKED_CANDIDATES,
    NAKED_PAIR,
    NAKED_SINGLE,
    SIMPLE_COLOURING,
    SWORDFISH,
    X_WING,
    XY_WING,
    XYZ_WING,
)
from puzzlefarm.games.sudoku.marks import EMPTY, Marks, Step
from puzzlefarm.games.sudoku.singles import HIDDEN, NAKED, wave
from puzzlefarm.games.sudoku.subsets import fish, subset
from puzzlefarm.kit.bits import size
from puzzlefarm.kit.kernels import kernel

_EFFORT_A_SQUARE = 10


class Solve(NamedTuple):
    finished: bool
    hardest: int
    chain: int
    """The length of the longest forcing chain that it needed."""
    effort: int
    """Summed over its steps: how many empty squares there were to search for each thing found."""


@kernel
def eliminate(side: int, marks: Marks, technique: int) -> Step:
    """Apply once one of the techniques between singles and forcing chains."""
    if technique == LOCKED_CANDIDATES:
        return locked_candidates(side, marks)
    if technique == SIMPLE_COLOURING:
        return simple_colouring(side, marks)
    if technique in (XY_WING, XYZ_WING):
        return wing(side, marks, technique == XYZ_WING)
    if technique in (X_WING, SWORDFISH):
        return fish(side, marks, 2 if technique == X_WING else 3)
    count = 2 if technique in (NAKED_PAIR, HIDDEN_PAIR) else 3
    return subset(side, marks, count, technique in (HIDDEN_PAIR, HIDDEN_TRIPLE))


@kernel
def solve(side: int, marks: Marks, ceiling: int, measured: bool) -> Solve:
    """Go as far as the techniques up to `ceiling` reach, on marks that have a solution.

    Unless `measured`, it takes any chain and not the shortest. It ends in the same place, sooner.
    """
    technique = hardest = HIDDEN_SINGLE
    chain = effort = 0
    while marks[EMPTY] and technique <= ceiling:
        empty = size(marks[EMPTY])
        if technique <= NAKED_SINGLE:
            found = wave(side, marks, HIDDEN if technique == HIDDEN_SINGLE else NAKED)
        elif technique == FORCING_CHAIN:
            length = forcing_chains(side, marks, measured)
            found, chain = min(length, 1), max(chain, length)
        else:
            found = 1 if eliminate(side, marks, technique).places else 0
        if found > 0:
            effort += _EFFORT_A_SQUARE * empty // found
            technique, hardest = HIDDEN_SINGLE, max(hardest, technique)
        else:
            technique += 1
    return Solve(not marks[EMPTY], hardest, chain, effort)
