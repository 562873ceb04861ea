"""Solves as a person does: list the ways to reach a line's sum, and keep what they all agree on."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from kakurasu.model import Grid
from puzzlefarm.kit.cells import Cell

Known = dict[Cell, bool]
"""Whether a cell is shaded, in the order in which that was found."""


class Contradiction(Exception):
    pass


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
    """All that single lines show from one position, so that a mirrored grid takes as many rounds."""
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
    """What can be known without guessing, and the rounds that it takes. If it is all, nothing else fits."""
    known: Known = {}
    rounds = 0
    while learnt := _round(grid, known):
        known |= learnt
        rounds += 1
    return known, rounds
