"""The limit on a seed's work in Lines, and the outcomes of a try.

A check needs no limit, because it makes only one pass over the lines for each wave.
"""

SEED_STEPS = 300_000_000
"""A seed starts no further try once it has taken this many steps. A step is one look at a square."""

OUTCOME_NAMES = ("made", "too-sparse", "too-shallow", "too-many-free", "too-straight", "one-sided")
"""Kernels return an outcome as an index into this tuple, and reports show its name."""
MADE, TOO_SPARSE, TOO_SHALLOW, TOO_MANY_FREE, TOO_STRAIGHT, ONE_SIDED = range(len(OUTCOME_NAMES))
