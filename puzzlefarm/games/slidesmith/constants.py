"""Slidesmith's limits on work, and the outcomes of a try.

Work is counted in steps. A step compares one board with up to four tiles of a pattern.
"""

DEEPEST = 24
"""The most taps that a search looks ahead."""
MOST_BOARDS = 4096
"""The most boards in all the frontiers of a run together."""

CHECK_STEPS = 20_000_000
NEAR_STEPS = 1_000_000
"""The budget of a hint or a mark, after which it falls back on far_search.py."""
TRY_STEPS = 5_000_000
"""The budget of one try. It is less than a check's, so that whatever a try makes can be checked."""
SEED_STEPS = 60_000_000
"""A seed starts no further try once its tries have taken this many steps."""

OUTCOME_NAMES = ("made", "no-room", "no-pattern", "wrong-finish", "step-limit")
"""Kernels return an outcome as an index into this tuple, and reports show its name."""
MADE, NO_ROOM, NO_PATTERN, WRONG_FINISH, STEP_LIMIT = range(len(OUTCOME_NAMES))
