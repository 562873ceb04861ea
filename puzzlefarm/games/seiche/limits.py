"""Bounds on work. A step is about one look at one ring, and takes a few nanoseconds at most."""

CHECK_STEPS = 100_000_000
"""For one check or one hint."""

TRY_STEPS = 50_000_000
"""For one try. Less than for a check, so that what a try makes can be checked."""

SEED_STEPS = 400_000_000
"""A seed starts no further try once its tries have taken this many."""
