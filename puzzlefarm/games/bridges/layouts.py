"""Layouts: islands with bridges that keep the rules. They are grown by chance, and edited span by span."""

from typing import NamedTuple

from puzzlefarm.games.bridges.charts import NONE, Chart, Counts, is_one_group, total_at
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import Slots, kernel, slots

ATTEMPTS_AN_ISLAND = 40
_ALL_EDGES = 0b1111
_ELBOW_ROOM = 2
"""How far from an island others count as crowding it."""


class Style(NamedTuple):
    min_islands: int
    max_islands: int
    loops: int
    doubles: int


@kernel
def grow_islands(draws: Draws, style: Style, grid: Grid, bridged: Slots[int]) -> bool:
    """Grow islands from one, each at the end of a new bridge. False if too few fit, or they miss an edge.

    Islands get the number 1. On water, `bridged` gets the step along the bridge there, 1 or `ROW`, or else 0.
    """
    height, width, numbers = grid
    places, crowding = slots(MOST_ISLANDS, 0), slots(PLACES, 0)
    for row in range(height):
        for place in range(ROW * row, ROW * row + width):
            numbers[place] = bridged[place] = crowding[place] = 0
    wanted, count, edges = between(draws, style.min_islands, style.max_islands), 0, 0
    place, failures = ROW * below(draws, height) + below(draws, width), 0
    for _ in range(ATTEMPTS_AN_ISLAND * wanted):
        if place != NONE:
            row, column = place // ROW, place % ROW
            numbers[place], places[count] = 1, place
            count, failures = count + 1, 0
            edges |= (row == 0) + 2 * (row == height - 1) + 4 * (column == 0) + 8 * (column == width - 1)
            if count >= wanted and (edges == _ALL_EDGES or count == style.max_islands):
                break
            _crowd(grid, crowding, row, column)
        # Open water comes first, so that islands spread. Each failure makes the next attempt less choosy.
        failures += 1
        place = _branch(draws, grid, bridged, places[below(draws, count)], crowding, 1 + failures // 2)
    return count >= style.min_islands and edges == _ALL_EDGES


@kernel
def _crowd(grid: Grid, crowding: Slots[int], row: int, column: int) -> None:
    """An island crowds the squares near it, and most of all those at its corners."""
    for near_row in range(max(0, row - _ELBOW_ROOM), min(grid.height, row + _ELBOW_ROOM + 1)):
        for near_column in range(max(0, column - _ELBOW_ROOM), min(grid.width, column + _ELBOW_ROOM + 1)):
            at_corner = abs(near_row - row) == 1 and abs(near_column - column) == 1
            crowding[ROW * near_row + near_column] += 2 if at_corner else 1


@kernel
def _branch(
    draws: Draws, grid: Grid, bridged: Slots[int], start: int, crowding: Slots[int], most: int
) -> int:
    """Lay a bridge from `start` to a place for a new island, or return `NONE`. It may end on another bridge."""
    height, width, numbers = grid
    way = below(draws, 4)
    along, at, side = (ROW, start // ROW, height) if way & 1 else (1, start % ROW, width)
    step, room = (along, side - 1 - at) if way & 2 else (-along, at)
    if room < 2:
        return NONE
    length = min(room, 2 + below(draws, 1 + below(draws, side // 2 + 1)))
    end = start + length * step
    if crowding[end] > most or numbers[end] or _touches_island(grid, end):
        return NONE
    for distance in range(1, length):
        if numbers[start + distance * step] or bridged[start + distance * step]:
            return NONE
    for distance in range(1, length):
        bridged[start + distance * step] = along
    return end


@kernel
def _touches_island(grid: Grid, place: int) -> bool:
    height, width, numbers = grid
    row, column = place // ROW, place % ROW
    return (
        (row > 0 and numbers[place - ROW] > 0)
        or (row < height - 1 and numbers[place + ROW] > 0)
        or (column > 0 and numbers[place - 1] > 0)
        or (column < width - 1 and numbers[place + 1] > 0)
    )


@kernel
def lay_bridges(draws: Draws, style: Style, chart: Chart, bridged: Slots[int], counts: Counts) -> None:
    """Bridge the spans that the islands grew along, then some of those that are still free."""
    for span in range(chart.span_count):
        start, end = chart.islands[chart.spans[span].a].place, chart.islands[chart.spans[span].b].place
        along = 1 if end - start < ROW else ROW
        counts[span] = _one_or_two(draws, style) if bridged[start + along] == along else 0
    for span in range(chart.span_count):
        free, link = not counts[span], chart.first_crossing[span]
        while free and link != NONE:
            crossed, link = chart.crossings[link]
            free = not counts[crossed]
        if free and below(draws, 100) < style.loops:
            counts[span] = _one_or_two(draws, style)


@kernel
def _one_or_two(draws: Draws, style: Style) -> int:
    return 2 if below(draws, 100) < style.doubles else 1


@kernel
def edit(draws: Draws, style: Style, chart: Chart, counts: Counts, span: int) -> bool:
    """Give a span another count, and take down what it then crosses. False if the islands fall apart."""
    if counts[span] and below(draws, 2):
        counts[span] = 3 - counts[span]
        return True
    counts[span] = 0 if counts[span] else _one_or_two(draws, style)
    link = chart.first_crossing[span]
    while link != NONE:
        crossed, link = chart.crossings[link]
        counts[crossed] = 0
    return is_one_group(chart, counts)


@kernel
def write_numbers(chart: Chart, counts: Counts, grid: Grid) -> None:
    for island in range(chart.island_count):
        grid.numbers[chart.islands[island].place] = total_at(chart, counts, island)
