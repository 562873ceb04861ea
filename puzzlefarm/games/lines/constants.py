"""Bounds on the work. A check needs none: it takes one pass over the lines for each wave.

How a try can end. Kernels give the number, and reports the name.
"""

SEED_STEPS = 300_000_000
"""No try starts once a seed has spent them. A step is one look at a square."""


OUTCOME_NAMES = ("made", "too-sparse", "too-shallow", "too-many-free", "too-straight", "one-sided")
MADE, TOO_SPARSE, TOO_SHALLOW, TOO_MANY_FREE, TOO_STRAIGHT, ONE_SIDED = range(len(OUTCOME_NAMES))
