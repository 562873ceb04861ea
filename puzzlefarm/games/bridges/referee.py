"""Tests a claimed solution against the rules, in plain Python."""

from collections import Counter

from puzzlefarm.games.bridges.model import Puzzle, Solution, cells_along
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.connectivity import pieces


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    islands = puzzle.islands
    taken, ends = set(islands), Counter[Cell]()
    neighbours: dict[Cell, list[Cell]] = {island: [] for island in islands}
    for a, b, count in solution.bridges:
        cells = cells_along(a, b) if a in islands and b in islands else []
        if len(cells) < 2 or not taken.isdisjoint(cells[1:-1]):
            return False
        taken.update(cells)
        ends.update({a: count, b: count})
        neighbours[a].append(b)
        neighbours[b].append(a)
    return dict(ends) == islands and len(pieces(islands, neighbours.__getitem__)) == 1
