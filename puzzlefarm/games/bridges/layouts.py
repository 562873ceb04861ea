"""Layouts: islands with bridges that keep the rules. They are grown by chance, and edited span by span."""

from typing import NamedTuple

from puzzlefarm.games.bridges.charts import NONE, SIDES, Chart, Counts, is_one_group, total_at
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_ALL_EDGES = 0b1111
_MOST_SHOOTS = SIDES * MOST_ISLANDS
_ELBOW_ROOM = 2
"""How far from an island others count as crowding it."""
_FORBIDDEN = 100
_MARGIN = _ELBOW_ROOM * (ROW + 1)
"""Crowding is kept this much further on than its place, so that it can spill over the edges."""
_CROWDING_SLOTS = PLACES + 2 * _MARGIN


class Style(NamedTuple):
    min_islands: int
    max_islands: int
    loops: int
    doubles: int


class _Shoot(NamedTuple):
    """A way in which a bridge may yet leave an island."""

    start: int
    step: int
    room: int
    """The squares up to the edge."""
    edge: int
    """That edge's bit."""


@kernel
def grow_islands(draws: Draws, style: Style, grid: Grid, bridged: Slots[int]) -> bool:
    """Grow islands from one, each at the end of a new bridge. False if too few fit, or they miss an edge.

    Islands get the number 1. On water, `bridged` gets the step along the bridge there, 1 or `ROW`, else 0.
    """
    height, width, numbers = grid
    shoots, shoot_count, crowding = slots(_MOST_SHOOTS, _Shoot(0, 0, 0, 0)), 0, slots(_CROWDING_SLOTS, 0)
    for place in range(ROW * height):
        numbers[place] = bridged[place] = 0
    for place in range(ROW * height + 2 * _MARGIN):
        crowding[place] = 0
    wanted, count, edges = between(draws, style.min_islands, style.max_islands), 0, 0
    place = ROW * _first_line(draws, height) + _first_line(draws, width)
    while place != NONE:
        row, column = place // ROW, place % ROW
        numbers[place] = 1
        count += 1
        _crowd(crowding, place)
        ways = (-ROW, row), (-1, column), (1, width - 1 - column), (ROW, height - 1 - row)
        for side, (step, room) in enumerate(ways):
            edges |= (room == 0) << side
            shoots[shoot_count] = _Shoot(place, step, room, 1 << side)
            shoot_count += room > 1
        if count == style.max_islands or (count >= wanted and edges == _ALL_EDGES):
            break
        # Open water comes first, so that islands spread. Each refusal makes the next choice less strict.
        place, tolerance = NONE, 1
        while place == NONE and shoot_count:
            index = below(draws, shoot_count)
            shoot = shoots[index]
            length = _any_length(draws, max(height, width))
            # An island that stops one square short of an edge makes that edge hard to reach.
            length += length == shoot.room - 1 and not edges & shoot.edge
            end = _landing(grid, bridged, crowding, shoot, length)
            if end != NONE and crowding[_MARGIN + end] > tolerance:
                tolerance += 1
                continue
            shoot_count -= 1
            place, shoots[index] = end, shoots[shoot_count]
            water = shoot.start + shoot.step
            while end != NONE and water != end:
                bridged[water] = abs(shoot.step)
                water += shoot.step
    return count >= style.min_islands and edges == _ALL_EDGES


@kernel
def _first_line(draws: Draws, side: int) -> int:
    """The row or the column of the first island: any but those next to an edge."""
    line = below(draws, side)
    return 0 if line == 1 else side - 1 if line == side - 2 else line


@kernel
def _any_length(draws: Draws, side: int) -> int:
    """Mostly short, and at times more than half the board."""
    return 2 + below(draws, 1 + below(draws, side // 2 + 1))


@kernel
def _landing(grid: Grid, bridged: Slots[int], crowding: Slots[int], shoot: _Shoot, length: int) -> int:
    """The place for an island that is nearest to `length` along a shoot, or `NONE`. It may split a bridge."""
    landing, place = NONE, shoot.start
    for distance in range(1, shoot.room + 1):
        place += shoot.step
        if grid.numbers[place]:
            break
        if crowding[_MARGIN + place] < _FORBIDDEN:
            landing = place
        if bridged[place] or (distance >= length and landing != NONE):
            break
    return landing


@kernel
def _crowd(crowding: Slots[int], place: int) -> None:
    """An island crowds the squares near it, those at its corners twice, and forbids those at its sides."""
    for down in range(-_ELBOW_ROOM, _ELBOW_ROOM + 1):
        for across in range(-_ELBOW_ROOM, _ELBOW_ROOM + 1):
            crowding[_MARGIN + place + ROW * down + across] += 1
    for way in (-1, 1):
        crowding[_MARGIN + place + way] += _FORBIDDEN
        crowding[_MARGIN + place + way * ROW] += _FORBIDDEN
        crowding[_MARGIN + place + way * ROW - 1] += 1
        crowding[_MARGIN + place + way * ROW + 1] += 1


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
