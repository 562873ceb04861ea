"""The limits on work, and the outcomes that a try can have.

The solver needs no limit, because each of its steps removes one of at most 729 candidates.
"""

CHECK_STEPS = 20_000_000
"""The limit for counting one grid's solutions. A step writes one digit or undoes a guess."""

TRY_STEPS = 100_000
"""The limit for all the searches of one try. A step is one guess, with the singles that follow from it."""

SYMMETRIC_DIGS = 24
"""The most grids that one try of a symmetric recipe digs. Other tries dig one."""

OUTCOME_NAMES = ("made", "too-easy", "too-hard", "too-many-clues", "too-few-clues", "step-limit")
"""Kernels return an outcome as an index into these names, which reports show."""
MADE, TOO_EASY, TOO_HARD, TOO_MANY_CLUES, TOO_FEW_CLUES, STEP_LIMIT = range(len(OUTCOME_NAMES))
