"""Solves as a person does: list the ways to reach a line's sum, and keep what they all agree on."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from kakurasu.model import Grid
from puzzlefarm.kit.cells import Cell

Known = dict[Cell, bool]
"""Whether each decided cell is shaded, in the order in which the cells were decided."""


class Contradiction(Exception):
    """Some row or column cannot reach its sum."""


@cache
def _ways(size: int, total: int) -> list[tuple[bool, ...]]:
    shadings = product((False, True), repeat=size)
    return [way for way in shadings if sum(worth * shaded for worth, shaded in enumerate(way, 1)) == total]


def _lines(grid: Grid) -> Iterator[tuple[list[Cell], int]]:
    places = range(len(grid.rows))
    for line in places:
        yield [(line, place) for place in places], grid.rows[line]
        yield [(place, line) for place in places], grid.columns[line]


def _round(grid: Grid, known: Known) -> Known:
    """Return the cells that single lines decide, given `known`.

    Every line starts from the same position, so that a mirrored grid takes the same number of rounds.
    """
    learnt: Known = {}
    for cells, total in _lines(grid):
        ways = [
            way
            for way in _ways(len(cells), total)
            if all(known.get(cell, shaded) == shaded for cell, shaded in zip(cells, way, strict=True))
        ]
        if not ways:
            raise Contradiction
        for cell, choices in zip(cells, zip(*ways, strict=True), strict=True):
            if cell not in known and len(set(choices)) == 1:
                learnt[cell] = choices[0]
    return learnt


def solve(grid: Grid) -> tuple[Known, int]:
    """Return the cells that can be decided without guessing, and the number of rounds that this takes.

    If every cell is decided, the solution is unique. Raises `Contradiction` if a line cannot reach its sum.
    """
    known: Known = {}
    rounds = 0
    while learnt := _round(grid, known):
        known |= learnt
        rounds += 1
    return known, rounds
