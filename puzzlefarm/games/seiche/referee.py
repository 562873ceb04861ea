"""Checks a claimed solution against the rules, in plain Python."""

from puzzlefarm.games.seiche.model import Puzzle, Solution
from puzzlefarm.games.seiche.tiles import cells_of, water_tiles
from puzzlefarm.kit.cells import steps_between


def solves(pond: Puzzle, solution: Solution) -> bool:
    """Return whether the claimed fish fit the pond, whether or not other layouts do too."""
    fish, water = solution.fish, set(cells_of(water_tiles(pond.water)))
    if not len(set(fish)) == len(fish) == pond.fish or not water.issuperset(fish):
        return False
    on_rings = set()
    for row, column, radius in pond.ripples:
        reached = [cell for cell in fish if steps_between(cell, (row, column)) <= radius]
        if len(reached) != 1 or steps_between(reached[0], (row, column)) != radius:
            return False
        on_rings.add(reached[0])
    return len(on_rings) == len(fish)
