"""The limits on work, and the outcomes that a try can have.

The solvers need no limit, because each of their steps decides at least one of at most 256 squares.
"""

CHECK_STEPS = 20_000_000
"""The limit for counting a one-star board's solutions. A step places a star or takes one back."""

GENERAL_CHECK_STEPS = 3_000_000
"""The same for more stars. Deductions follow each choice, so it takes a step for every open square."""

MORE_STARS_STEPS = 300_000
"""The limit for finding out whether a faulty board is meant for more stars."""

RIVAL_STEPS = 200
"""The limit for each search for a second solution while regions are reshaped."""

SHUFFLES = 1_000
"""The limit on shuffles to place one try's stars. At least one shuffle in twelve keeps them apart."""

IDLE_EDITS, GENERAL_IDLE_EDITS = 1, 3
"""Consecutive edits without progress that each generator's reshaping allows, per square of the board."""

HARDENING_EDITS = 4
"""The limit on edits that make a board need its hardest tier, per square of the board."""

LONGEST_WHAT_IF = 6
"""The most deductions that a what-if of a generated board needs to reach its contradiction."""


OUTCOME_NAMES = ("made", "cramped", "oversized", "stuck", "too-easy", "step-limit")
"""Kernels return an outcome as an index into these names, which reports show."""
MADE, CRAMPED, OVERSIZED, STUCK, TOO_EASY, STEP_LIMIT = range(len(OUTCOME_NAMES))
