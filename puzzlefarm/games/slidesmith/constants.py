"""Bounds on the work. A step is one look at a board for up to four tiles of a pattern.

How a try can end. Kernels give the number, and reports the name.
"""

DEEPEST = 24
"""The most taps that a search looks ahead."""
MOST_BOARDS = 4096
"""In all the frontiers of a run together."""

CHECK_STEPS = 20_000_000
NEAR_STEPS = 1_000_000
"""For a hint or a mark, before it turns to tracking the pattern's tiles."""
TRY_STEPS = 5_000_000
"""Less than a check has, so that what a try makes can be checked."""
SEED_STEPS = 60_000_000


OUTCOME_NAMES = ("made", "no-room", "no-pattern", "wrong-finish", "step-limit")
MADE, NO_ROOM, NO_PATTERN, WRONG_FINISH, STEP_LIMIT = range(len(OUTCOME_NAMES))
