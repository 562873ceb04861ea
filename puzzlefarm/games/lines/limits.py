"""Bounds on the work. A check needs none: it takes one pass over the lines for each wave."""

SEED_STEPS = 300_000_000
"""No try starts once a seed has spent them. A step is one look at a square."""
