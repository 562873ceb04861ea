"""Bounds on work. The solver needs none, as each of its steps removes one of at most 729 candidates."""

CHECK_STEPS = 20_000_000
"""For one count. A step writes one digit, or takes a guess back."""

TRY_STEPS = 100_000
"""For the searches of one try. A step is one guess, with the singles that follow from it."""
