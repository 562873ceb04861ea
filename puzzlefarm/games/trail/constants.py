"""Bounds on work. A step is one guess of the counter, or one taken back, with all that follows.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 2_000_000
"""For the count that `check` makes."""

FIRST_RESTART = 400
"""A count with under two paths begins again at this step, and then whenever its steps have grown by half."""

TRIES_A_BOARD = 100
"""A few paths cannot be numbered within a recipe's bounds. After so many tries, a seed draws another."""


OUTCOME_NAMES = ("made", "too-many-numbers", "bunched")
MADE, TOO_MANY_NUMBERS, BUNCHED = range(len(OUTCOME_NAMES))
