"""Bounds on the work. A step is one look at a span or a square.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 300_000_000
"""To count and to grade one puzzle."""
LAYOUT_STEPS = 2_000_000
"""The same for one layout of a try. Less than a check has, so that what a try makes can be checked."""
SEED_STEPS = 200_000_000


OUTCOME_NAMES = ("made", "no-room", "many-solutions", "needs-guessing", "too-easy", "too-hard", "step-limit")
MADE, NO_ROOM, MANY_SOLUTIONS, NEEDS_GUESSING, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(OUTCOME_NAMES))
