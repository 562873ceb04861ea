"""Bounds on work. The solver needs none, as each of its steps settles one of at most 256 squares.

How a try can end. Kernels give the number, and reports the name.
"""

CHECK_STEPS = 20_000_000
"""For one count. A step places a star or takes one back."""

RIVAL_STEPS = 200
"""For the search for one rival while regions are reshaped."""

SHUFFLES = 1_000
"""For the stars of one try. At least one shuffle in twelve keeps them apart."""

IDLE_EDITS = 1
"""Reshaping gives up after so many in a row, for each square of the board, that leave no less in doubt."""


OUTCOME_NAMES = ("made", "cramped", "oversized", "stuck", "too-easy", "step-limit")
MADE, CRAMPED, OVERSIZED, STUCK, TOO_EASY, STEP_LIMIT = range(len(OUTCOME_NAMES))
