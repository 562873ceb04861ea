"""What the games' pictures start from."""

from puzzlefarm.kit.cells import all_cells
from puzzlefarm.picture import Fill, Mark


def blank_squares(height: int, width: int) -> list[Mark]:
    return [Fill(cell, "paper", "·") for cell in all_cells(height, width)]
