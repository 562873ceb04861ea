"""Grows layouts as random trees, and edits them one span at a time.

A layout is a set of islands with bridges that obey the rules. The islands' numbers follow from it.
"""

from typing import NamedTuple

from puzzlefarm.games.bridges.graph import NONE, SIDES, Counts, Graph, total_at
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid
from puzzlefarm.games.bridges.groups import is_one_group
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_ALL_EDGES = 0b1111
_MOST_RAYS = SIDES * MOST_ISLANDS
_CROWDING_RADIUS = 2
"""An island crowds the squares within this distance."""
_FORBIDDEN = 100
_MARGIN = _CROWDING_RADIUS * (ROW + 1)
"""The offset of a place in the crowding array. The margin lets updates run past the board's edges."""
_CROWDING_SLOTS = PLACES + 2 * _MARGIN


class Style(NamedTuple):
    """The recipe's settings for a layout. `loops` and `doubles` are percentages."""

    min_islands: int
    max_islands: int
    loops: int
    doubles: int


class _Ray(NamedTuple):
    """A direction in which a new bridge may still leave an island."""

    start: int
    step: int
    room: int
    """The number of squares up to the board's edge."""
    edge: int
    """The bit of that edge in `_ALL_EDGES`."""


@kernel
def grow_islands(draws: Draws, style: Style, grid: Grid, bridged: Slots[int]) -> bool:
    """Add islands one by one, each at the end of a new bridge. Fail if too few fit or they miss an edge.

    Islands get the number 1. `bridged` gets 1 under a horizontal bridge, `ROW` under a vertical one, else 0.
    """
    height, width, numbers = grid
    rays, ray_count, crowding = slots(_MOST_RAYS, _Ray(0, 0, 0, 0)), 0, slots(_CROWDING_SLOTS, 0)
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
            rays[ray_count] = _Ray(place, step, room, 1 << side)
            ray_count += room > 1
        if count == style.max_islands or (count >= wanted and edges == _ALL_EDGES):
            break
        # Prefer uncrowded water, so that islands spread out. Each refusal raises the tolerance.
        place, tolerance = NONE, 1
        while place == NONE and ray_count:
            index = below(draws, ray_count)
            ray = rays[index]
            length = _any_length(draws, max(height, width))
            # An island that stops one square short of an edge makes that edge hard to reach.
            length += length == ray.room - 1 and not edges & ray.edge
            end = _landing(grid, bridged, crowding, ray, length)
            if end != NONE and crowding[_MARGIN + end] > tolerance:
                tolerance += 1
                continue
            ray_count -= 1
            place, rays[index] = end, rays[ray_count]
            water = ray.start + ray.step
            while end != NONE and water != end:
                bridged[water] = abs(ray.step)
                water += ray.step
    return count >= style.min_islands and edges == _ALL_EDGES


@kernel
def _first_line(draws: Draws, side: int) -> int:
    """Choose the first island's row or column. A line next to an edge is moved onto that edge."""
    line = below(draws, side)
    return 0 if line == 1 else side - 1 if line == side - 2 else line


@kernel
def _any_length(draws: Draws, side: int) -> int:
    """Choose a bridge's length, which is mostly short but can exceed half the board."""
    return 2 + below(draws, 1 + below(draws, side // 2 + 1))


@kernel
def _landing(grid: Grid, bridged: Slots[int], crowding: Slots[int], ray: _Ray, length: int) -> int:
    """Return the free place nearest to `length` along the ray, or `NONE`. It may lie on a bridge."""
    landing, place = NONE, ray.start
    for distance in range(1, ray.room + 1):
        place += ray.step
        if grid.numbers[place]:
            break
        if crowding[_MARGIN + place] < _FORBIDDEN:
            landing = place
        if bridged[place] or (distance >= length and landing != NONE):
            break
    return landing


@kernel
def _crowd(crowding: Slots[int], place: int) -> None:
    """Add an island's crowding: 1 to nearby squares, 2 to its corners, and `_FORBIDDEN` to its sides."""
    for down in range(-_CROWDING_RADIUS, _CROWDING_RADIUS + 1):
        for across in range(-_CROWDING_RADIUS, _CROWDING_RADIUS + 1):
            crowding[_MARGIN + place + ROW * down + across] += 1
    for way in (-1, 1):
        crowding[_MARGIN + place + way] += _FORBIDDEN
        crowding[_MARGIN + place + way * ROW] += _FORBIDDEN
        crowding[_MARGIN + place + way * ROW - 1] += 1
        crowding[_MARGIN + place + way * ROW + 1] += 1


@kernel
def lay_bridges(draws: Draws, style: Style, graph: Graph, bridged: Slots[int], counts: Counts) -> None:
    """Bridge the spans that the islands grew along, then some of those that are still free."""
    for span in range(graph.span_count):
        start, end = graph.islands[graph.spans[span].a].place, graph.islands[graph.spans[span].b].place
        along = 1 if end - start < ROW else ROW
        counts[span] = _one_or_two(draws, style) if bridged[start + along] == along else 0
    for span in range(graph.span_count):
        free, link = not counts[span], graph.first_crossing[span]
        while free and link != NONE:
            crossed, link = graph.crossings[link]
            free = not counts[crossed]
        if free and below(draws, 100) < style.loops:
            counts[span] = _one_or_two(draws, style)


@kernel
def _one_or_two(draws: Draws, style: Style) -> int:
    return 2 if below(draws, 100) < style.doubles else 1


@kernel
def edit(draws: Draws, style: Style, graph: Graph, counts: Counts, span: int) -> bool:
    """Change a span's count and remove the bridges that cross it. Return False if the islands split."""
    if counts[span] and below(draws, 2):
        counts[span] = 3 - counts[span]
        return True
    counts[span] = 0 if counts[span] else _one_or_two(draws, style)
    link = graph.first_crossing[span]
    while link != NONE:
        crossed, link = graph.crossings[link]
        counts[crossed] = 0
    return is_one_group(graph, counts)


@kernel
def write_numbers(graph: Graph, counts: Counts, grid: Grid) -> None:
    for island in range(graph.island_count):
        grid.numbers[graph.islands[island].place] = total_at(graph, counts, island)
