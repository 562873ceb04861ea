"""Bounds on work. A step is about one look at one ring, and takes a few nanoseconds at most.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 100_000_000
"""For one check or one hint."""

TRY_STEPS = 50_000_000
"""For one try. Less than for a check, so that what a try makes can be checked."""

SEED_STEPS = 400_000_000
"""A seed starts no further try once its tries have taken this many."""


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
MADE, NO_ROOM, UNFAIR, TOO_MANY_RINGS, STEP_LIMIT, TOO_EASY, TOO_HARD, NO_LESSON = range(len(OUTCOME_NAMES))
