"""Seiche's limits on work, and the outcomes of a try.

Work is counted in steps. A step is about one look at one ring, and takes a few nanoseconds at most.
"""

CHECK_STEPS = 100_000_000
"""The budget of one check."""

TRY_STEPS = 50_000_000
"""The budget of one try. It is less than a check's, so that whatever a try makes can be checked."""

SEED_STEPS = 400_000_000
"""A seed starts no further try once its tries have taken this many steps."""

OUTCOME_NAMES = (
    "made",
    "no-room",
    "unfair",
    "too-many-rings",
    "step-limit",
    "too-easy",
    "too-hard",
    "no-lesson",
)
"""Kernels return an outcome as an index into this tuple, and reports show its name."""
MADE, NO_ROOM, UNFAIR, TOO_MANY_RINGS, STEP_LIMIT, TOO_EASY, TOO_HARD, NO_LESSON = range(len(OUTCOME_NAMES))
