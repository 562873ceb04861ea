"""The starting point of a game's picture."""

from puzzlefarm.kit.cells import all_cells
from puzzlefarm.picture import Fill, Mark


def blank_squares(height: int, width: int) -> list[Mark]:
    """Return an empty square for each cell of a board of `height` rows and `width` columns.

    Example:
        >>> blank_squares(1, 1)
        [Fill(cell=(0, 0), tone='paper', glyph='·')]
    """
    return [Fill(cell, "paper", "·") for cell in all_cells(height, width)]
