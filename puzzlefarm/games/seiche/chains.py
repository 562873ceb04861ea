"""Finds a what-if's shortest chain, by breadth-first search over the fish that a supposed fish forces.

A chain is shortest if it forces the fewest fish, and among those if it has the fewest links. It always
supposes a fish. Supposing that a tile is empty shows nothing more, because all that can follow from it is a
fish on another tile, and that fish can be supposed instead.

    . a . b .      The pond has two fish. One at x would fill both rings, which leaves the second fish
    a 1 x 1 b      nowhere. So x is empty.
    . a . b .
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from puzzlefarm.games.seiche.clues import Progress, Ring, cover, on_all, on_any
from puzzlefarm.games.seiche.deductions import (
    Deduction,
    all_waiting,
    centres,
    moves,
    named_cells,
    named_rings,
    one_tile_left,
    ring_has_fish,
)
from puzzlefarm.games.seiche.tiles import cells_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.steps import SUPPOSE, Phrase, Step, phrase

_WIDEST_SEARCH = 128
"""The most branches that are kept at one depth, which bounds the work on a pond with very many fish."""


class _Fish(NamedTuple):
    """A fish of a chain."""

    tile: int
    forced_by: Ring | None
    before: Progress
    after: Progress


class _Contradiction(NamedTuple):
    rule: str
    breaks: Phrase
    cells: Sequence[Cell]
    needs: int
    """The tiles whose being empty it rests on."""
    counts_fish: bool = True
    """Whether it rests on how many fish are left, and so on every fish of the chain."""


def what_if(start: Progress, tile: int) -> Deduction | None:
    """Rule out an open tile by its shortest chain, or return None if a fish there breaks no rule."""
    # The order of forced fish cannot decide whether a rule breaks, so one branch is enough to find that out.
    return _search(start, tile, 1) and _search(start, tile, _WIDEST_SEARCH)


def _search(start: Progress, tile: int, width: int) -> Deduction | None:
    branches = {tile: [_Fish(tile, None, start, start.with_fish(tile))]}
    while branches:
        found = [_deduction(path, end) for path in branches.values() for end in _contradictions(start, path)]
        if found:
            return min(found, key=lambda one: (len(one.step.chain), one.needs.bit_count()))
        longer: dict[int, list[_Fish]] = {}
        for fish, path in branches.items():
            now = path[-1].after
            for ring, forced in now.lone_tiles():
                longer.setdefault(fish | forced, [*path, _Fish(forced, ring, now, now.with_fish(forced))])
        branches = dict(islice(longer.items(), width))
    return None


def _contradictions(start: Progress, path: Sequence[_Fish]) -> Iterator[_Contradiction]:
    now = path[-1].after
    left, tiles = now.left, now.open.bit_count()
    if len(now.waiting) < left:
        yield _too_few_rings(start, now)
    elif empty_rings := [ring for ring in now.waiting if not ring.tiles & now.open]:
        for ring in empty_rings:
            breaks = phrase("empty-ring", ring=named_rings([ring]))
            yield _Contradiction(
                "empty-ring", breaks, [ring.centre, *cells_of(ring.tiles)], ring.tiles, False
            )
    elif tiles < left:
        breaks = phrase("too-few-tiles", fish=_fish_left(now))
        yield _Contradiction("too-few-tiles", breaks, cells_of(now.open), on_any(now.rings) & ~now.open)
    elif tiles == left:
        for ring in now.waiting:
            if (crowd := ring.tiles & now.open).bit_count() > 1:
                breaks = phrase("crowded-ring", count=left, ring=named_rings([ring]))
                cells = [ring.centre, *cells_of(crowd)]
                yield _Contradiction("crowded-ring", breaks, cells, on_any(now.rings) & ~now.open)
    if left == 1 and (apart := _rings_apart(now)):
        breaks = phrase("too-few-fish", rings=named_rings(apart))
        yield _Contradiction("too-few-fish", breaks, centres(apart), on_all(apart))


def _too_few_rings(start: Progress, now: Progress) -> _Contradiction:
    rings, fish = len(now.waiting), _fish_left(now)
    if rings > 1:
        breaks = phrase("too-few-rings", count=rings, fish=fish)
    else:
        is_second = now.left == 1 and start.left == 2 and start.waiting == start.rings
        breaks = phrase(
            "one-ring-left" if rings else "no-ring-left", fish=phrase("second-fish") if is_second else fish
        )
    return _Contradiction("too-few-rings", breaks, centres(_filled(start, now)), 0)


def _fish_left(now: Progress) -> Phrase:
    return phrase("other-fish", count=now.left) if now.left > 1 else phrase("final-fish")


def _rings_apart(now: Progress) -> list[Ring]:
    """Return waiting rings that each have an open tile but share none, with no ring to spare, if any do."""
    rings = now.through(now.open)
    if not now.open or on_all(rings) & now.open:
        return []
    return [rings[index] for index in cover(now.open, [now.open & ~ring.tiles for ring in rings])]


def _deduction(path: Sequence[_Fish], end: _Contradiction) -> Deduction:
    """Work back from the contradiction, and keep only the links that it needs."""
    first, needs, forced = path[0], end.needs, 0
    links: list[Step] = []
    filled: list[Ring] = []
    for fish in reversed(path):
        closed = needs & fish.before.open & ~fish.after.open & ~fish.tile
        if closed:
            rings = fish.before.through(fish.tile)
            filled = [rings[index] for index in cover(closed, [ring.tiles for ring in rings])]
            links.append(ring_has_fish(filled, fish.tile, closed))
        if fish.forced_by and (closed or end.counts_fish):
            links.append(one_tile_left(fish.forced_by, fish.tile))
            needs |= fish.forced_by.tiles
            forced |= fish.tile
    cell, start = named_cells(first.tile), first.before
    links.append(
        Step(SUPPOSE, phrase("suppose", cell=cell), cells_of(first.tile), moves("place", first.tile))
    )
    last = phrase("contradiction", breaks=end.breaks)
    if end.rule == "too-few-rings":
        last = phrase("contradiction-fills", rings=_rings_filled(start, path[-1].after), breaks=end.breaks)
    if forced:
        message = "what-if-forces" if forced.bit_count() > 1 else "what-if-forces-one"
        reason = phrase(message, cell=cell, forced=named_cells(forced), breaks=end.breaks)
    else:
        shown = _rings_filled(start, first.after) if end.counts_fish else named_rings(filled)
        reason = phrase("what-if-fills", cell=cell, rings=shown, breaks=end.breaks)
    chain = [*reversed(links), Step(end.rule, last, end.cells)]
    cells = sorted({cell for link in chain for cell in link.cells})
    step = Step("what-if", reason, cells, moves("rule-out", first.tile), chain)
    return Deduction(step, first.tile, needs & ~start.open)


def _rings_filled(start: Progress, now: Progress) -> Phrase:
    if not now.waiting:
        return all_waiting(start)
    filled = _filled(start, now)
    return phrase("some-rings", count=len(filled)) if len(filled) > 1 else named_rings(filled)


def _filled(start: Progress, now: Progress) -> list[Ring]:
    return [ring for ring in start.waiting if ring not in now.waiting]
