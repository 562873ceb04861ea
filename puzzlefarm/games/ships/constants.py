"""The limits on work in Ships, and the outcomes of a try.

Work is counted in steps, and a step lays one ship or takes one back. Only the counter has limits. The
solver needs none, because each of its deductions decides at least one of at most 256 squares.
"""

CHECK_STEPS = 20_000_000
"""The limit for one check."""

TRY_STEPS = 2_000_000
"""The limit for one try. It is lower than a check's, so every puzzle made can be checked."""

SEED_STEPS = 100_000_000
"""The limit for all the tries of one seed."""


OUTCOME_NAMES = ("made", "no-room", "too-easy", "too-hard", "step-limit")
"""Kernels return an index into this tuple, and reports show the name."""
MADE, NO_ROOM, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(OUTCOME_NAMES))
