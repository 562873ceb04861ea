"""The limits on work in Bridges, and the outcomes of a try.

Work is counted in steps. A step is one look at a span or a square.
"""

CHECK_STEPS = 300_000_000
"""The limit for counting and grading one puzzle."""
LAYOUT_STEPS = 2_000_000
"""The limit for one layout of a try. It is lower than a check's, so every puzzle made can be checked."""
SEED_STEPS = 200_000_000
"""The limit for all the tries of one seed."""


OUTCOME_NAMES = ("made", "no-room", "many-solutions", "needs-guessing", "too-easy", "too-hard", "step-limit")
"""Kernels return an index into this tuple, and reports show the name."""
MADE, NO_ROOM, MANY_SOLUTIONS, NEEDS_GUESSING, TOO_EASY, TOO_HARD, STEP_LIMIT = range(len(OUTCOME_NAMES))
