"""The limits on work, and the outcomes that a try can have.

The solver needs no limit, because each of its steps decides at least one of at most 256 squares.
"""

CHECK_STEPS = 20_000_000
"""The limit for counting one board's solutions. A step places a star or takes one back."""

RIVAL_STEPS = 200
"""The limit for each search for a second solution while regions are reshaped."""

SHUFFLES = 1_000
"""The limit on shuffles to place one try's stars. At least one shuffle in twelve keeps them apart."""

IDLE_EDITS = 1
"""Consecutive edits without progress that reshaping allows, per square of the board."""


OUTCOME_NAMES = ("made", "cramped", "oversized", "stuck", "too-easy", "step-limit")
"""Kernels return an outcome as an index into these names, which reports show."""
MADE, CRAMPED, OVERSIZED, STUCK, TOO_EASY, STEP_LIMIT = range(len(OUTCOME_NAMES))
