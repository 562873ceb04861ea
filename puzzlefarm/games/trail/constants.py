"""The limits on work, and the outcomes that a try can have.

A step is one guess of the counter, or one guess undone, with all the deductions that follow from it.
"""

CHECK_STEPS = 2_000_000
"""The limit for counting one board's solutions in `check`."""

FIRST_RESTART = 400
"""A search with fewer than two paths restarts at this step, and whenever its steps have grown by half."""

TRIES_PER_BOARD = 100
"""A seed draws a new path after this many tries, because a few paths cannot be numbered within a recipe."""

SMALL_AREA = 16
"""A deduction on more squares than this gives way to a what-if on fewer."""

LONGEST_CHAIN = 8
"""The most steps in a what-if's chain, including the supposition and the contradiction."""

SOLVE_ROUNDS = 100_000
HINT_ROUNDS = 4_000
"""The limits on the search for what-ifs. A round takes one supposition a deduction further."""


OUTCOME_NAMES = ("made", "too-many-numbers", "bunched")
"""Kernels return an outcome as an index into these names, which reports show."""
MADE, TOO_MANY_NUMBERS, BUNCHED = range(len(OUTCOME_NAMES))
