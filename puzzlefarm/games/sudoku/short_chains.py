"""Finds short explanations for forcing chains and colourings, whose kernels find only what is false."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from puzzlefarm.games.sudoku.candidates import (
    Candidate,
    CandidateGrid,
    Candidates,
    Constraint,
    constraints_on,
    rivals_of,
)
from puzzlefarm.games.sudoku.geometry import Places


class Chain(NamedTuple):
    links: tuple[Candidate, ...]
    """The candidate that is supposed, followed by those that it forces."""
    constraints: tuple[Constraint, ...]
    """What each link leads to: the constraint that forces the next, and last the one that cannot be met."""


def shortest_chain(grid: CandidateGrid, supposed: Candidate) -> Chain:
    """Return a chain from a false candidate to a contradiction, from which no link can be left out."""
    chain = _replay(grid, _search(grid, supposed))
    assert chain
    while True:
        links = chain.links
        tried = (_replay(grid, links[:index] + links[index + 1 :]) for index in range(1, len(links)))
        if (shorter := next(filter(None, tried), None)) is None:
            return chain
        chain = shorter


def _search(grid: CandidateGrid, supposed: Candidate) -> list[Candidate]:
    """Search best first, as Dijkstra's algorithm does. A single costs as many links as it rests on."""
    written: list[Candidate] = []
    struck_by: dict[Candidate, Candidates] = {}
    ties = count()
    # An entry has its cost, its single or None for a contradiction, and the links that it rests on.
    queue: list[tuple[int, int, Candidate | None, Candidates]] = [
        (1, next(ties), supposed, frozenset([supposed]))
    ]
    while queue:
        _, _, single, support = heappop(queue)
        if single is None:
            return [link for link in written if link in support]
        if single in struck_by or single in written:
            continue
        written.append(single)
        rivals = sorted((rivals_of(grid.side, single) & grid.candidates).difference(struck_by))
        struck_by |= dict.fromkeys(rivals, support)
        for constraint in dict.fromkeys(one for rival in rivals for one in constraints_on(grid.side, rival)):
            ways = constraint.ways & grid.candidates
            if len(left := ways.difference(struck_by)) <= 1:
                links = left.union(*(struck_by[way] for way in ways - left))
                heappush(queue, (len(links), next(ties), min(left, default=None), links))
    raise AssertionError("The solver strikes a candidate only if its singles end in a contradiction.")


def _replay(grid: CandidateGrid, links: Sequence[Candidate]) -> Chain | None:
    """Return the chain of these links, or None unless each is forced and they end in a contradiction."""
    left, constraints = grid.candidates - rivals_of(grid.side, links[0]), []
    for link in links[1:]:
        forcing = [one for one in constraints_on(grid.side, link) if one.ways & left == {link}]
        if not forcing:
            return None
        constraints.append(forcing[0])
        left -= rivals_of(grid.side, link)
    unmet = next((one for one in grid.constraints if one.ways.isdisjoint(left)), None)
    return Chain(tuple(links), (*constraints, unmet)) if unmet else None


def colour_path(grid: CandidateGrid, digit: int, coloured: Places) -> tuple[Places, tuple[int, ...]]:
    """Return the shortest path among coloured squares that strikes a candidate, and the unit of each link.

    A link joins the only two places for the digit in a unit, so the squares of a path alternate in colour.
    Its ends have opposite colours, and both see the candidate. A colour that sees itself needs no case of its
    own: the path between those two squares, less the last, strikes the last.
    """
    units: dict[tuple[int, int], int] = {}
    for constraint in reversed(grid.constraints):
        room = [place for place, one in constraint.ways & grid.candidates if one == digit]
        if constraint.unit is not None and len(room) == 2:
            units[room[0], room[1]] = units[room[1], room[0]] = constraint.unit

    def strikes(path: Places) -> bool:
        first, last = (rivals_of(grid.side, (end, digit)) for end in (path[0], path[-1]))
        return len(path) % 2 == 0 and bool(first & last & grid.candidates)

    links = sorted(units)
    path = min((path for start in coloured for path in _paths_from(start, links) if strikes(path)), key=len)
    return path, tuple(units[link] for link in pairwise(path))


def _paths_from(start: int, links: Sequence[tuple[int, int]]) -> Iterator[Places]:
    """Yield a shortest path to each other square that the links reach, by breadth-first search."""
    paths: list[Places] = [(start,)]
    reached = {start}
    for path in paths:
        for one, other in links:
            if one == path[-1] and other not in reached:
                reached.add(other)
                paths.append((*path, other))
                yield paths[-1]
