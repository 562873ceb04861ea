"""Bounds on counting, where a step lays one ship or takes one back.

The solver needs none, as each of its deductions settles one of at most 256 squares.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 20_000_000
"""For the count of one check."""

TRY_STEPS = 2_000_000
"""For the count of one try. Less than a check has, so that what a try makes can be checked."""

SEED_STEPS = 100_000_000
"""For the counts of all of a seed's tries."""


OUTCOME_NAMES = ("made", "no-room", "too-easy", "too-hard", "step-limit")
MADE, NO_ROOM, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(OUTCOME_NAMES))
