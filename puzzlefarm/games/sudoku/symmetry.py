"""The symmetries that the clues' places can keep to, and the numbers of clues that each allows.

An orbit is a set of places that a symmetry maps onto each other, so its squares are all clues or all empty.
These are the orbits of a 4×4 grid, each with a letter:

    half-turn    quarter-turn    mirror     diagonal
     a b c d       a b c a       a b b a    a b c d
     e f g h       c d d b       c d d c    b e f g
     h g f e       b d d c       e f f e    c f h i
     d c b a       a c b a       g h h g    d g i j
"""

from functools import cache
from typing import Literal

from puzzlefarm.games.sudoku.geometry import Places
from puzzlefarm.kit.motions import Motion

Symmetry = Literal["none", "half-turn", "quarter-turn", "mirror", "diagonal"]

MOTIONS: dict[Symmetry, Motion] = {
    "none": Motion(flips_rows=False, flips_columns=False),
    "half-turn": Motion(flips_rows=True, flips_columns=True),
    "quarter-turn": Motion(flips_rows=True, flips_columns=False, transposes=True),
    "mirror": Motion(flips_rows=False, flips_columns=True),
    "diagonal": Motion(flips_rows=False, flips_columns=False, transposes=True),
}


@cache
def orbits_of(side: int, symmetry: Symmetry) -> tuple[Places, ...]:
    """Return the orbits, in the order of their first places."""
    orbits = set()
    for place in range(side * side):
        cells = [divmod(place, side)]
        while (moved := MOTIONS[symmetry].of_cell(cells[-1], side, side)) != cells[0]:
            cells.append(moved)
        orbits.add(tuple(sorted(row * side + column for row, column in cells)))
    return tuple(sorted(orbits))


@cache
def symmetric_counts(side: int, symmetry: Symmetry) -> tuple[int, ...]:
    """Return the numbers of squares that whole orbits can add up to, in rising order."""
    counts = {0}
    for orbit in orbits_of(side, symmetry):
        counts |= {count + len(orbit) for count in counts}
    return tuple(sorted(counts))
