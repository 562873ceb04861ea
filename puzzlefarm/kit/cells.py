"""Cells of a rectangular board."""

Cell = tuple[int, int]
"""(row, column), from 0 at the top left."""
