"""The types that locate things on a board. `kit.cells` and `kit.walls` have the functions for them."""

Cell = tuple[int, int]
"""(row, column), counted from 0 at the top left."""
Wall = tuple[Cell, Cell]
"""The two neighbouring cells that a wall separates."""
