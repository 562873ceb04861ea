"""Bounds on work. The solver needs none, as each of its steps removes one of at most 729 candidates.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 20_000_000
"""For one count. A step writes one digit, or takes a guess back."""

TRY_STEPS = 100_000
"""For the searches of one try. A step is one guess, with the singles that follow from it."""


OUTCOME_NAMES = ("made", "too-easy", "too-hard", "too-many-clues", "too-few-clues", "step-limit")
MADE, TOO_EASY, TOO_HARD, TOO_MANY_CLUES, TOO_FEW_CLUES, STEP_LIMIT = range(len(OUTCOME_NAMES))
