"""Bounds on the work. A step is one board looked at."""

DEEPEST = 24
"""The most taps that a search looks ahead."""
MOST_BOARDS = 4096
"""In all the frontiers of a run together."""

CHECK_STEPS = 20_000_000
PLAY_STEPS = 60_000_000
"""For one hint or mark. A player's own board can be much farther from a pattern than any frontier is."""
TRY_STEPS = 5_000_000
"""Less than a check has, so that what a try makes can be checked."""
SEED_STEPS = 60_000_000
