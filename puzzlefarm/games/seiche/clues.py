"""A pond as its steps see it: each ring as a set of tiles (see tiles.py), and what is known so far."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from puzzlefarm.games.seiche.model import Puzzle
from puzzlefarm.games.seiche.tiles import cells_of, tiles_of, water_tiles
from puzzlefarm.kit.cells import Cell, steps_between


class Ring(NamedTuple):
    centre: Cell
    tiles: int
    """The water on it, less the ripples, as a player needs no step to see that those hold no fish."""
    inside: int


class Progress(NamedTuple):
    """What is known of a pond. No open tile is inside a ring, or on a ring that has its fish."""

    rings: Sequence[Ring]
    waiting: Sequence[Ring]
    """The rings that have no fish yet."""
    open: int
    left: int
    """How many fish are still to be found."""

    def with_fish(self, tile: int) -> "Progress":
        waiting = [ring for ring in self.waiting if not ring.tiles & tile]
        return Progress(self.rings, waiting, self.open & ~on_any(self.through(tile)), self.left - 1)

    def without(self, tiles: int) -> "Progress":
        return self._replace(open=self.open & ~tiles)

    def through(self, tiles: int) -> list[Ring]:
        """Return the waiting rings that run through any of the tiles."""
        return [ring for ring in self.waiting if ring.tiles & tiles]

    def lone_tiles(self) -> Iterator[tuple[Ring, int]]:
        """Yield each waiting ring that has one open tile, with that tile."""
        return ((ring, tile) for ring in self.waiting if (tile := ring.tiles & self.open).bit_count() == 1)


def progress_of(pond: Puzzle, fish: int, empty: int) -> Progress:
    water = cells_of(water_tiles(pond.water) & ~tiles_of(ripple[:2] for ripple in pond.ripples))
    rings = []
    for row, column, radius in pond.ripples:
        distances = {cell: steps_between(cell, (row, column)) for cell in water}
        on = tiles_of(cell for cell in water if distances[cell] == radius)
        inside = tiles_of(cell for cell in water if distances[cell] < radius)
        rings.append(Ring((row, column), on, inside))
    calm = reduce(or_, (ring.inside for ring in rings), 0)
    start = Progress(rings, rings, on_any(rings) & ~calm & ~empty, pond.fish)
    return reduce(Progress.with_fish, each_tile(fish), start)


def on_any(rings: Iterable[Ring]) -> int:
    return reduce(or_, (ring.tiles for ring in rings), 0)


def on_all(rings: Iterable[Ring]) -> int:
    return reduce(and_, (ring.tiles for ring in rings), -1)


def each_tile(tiles: int) -> Iterator[int]:
    """Yield each tile as a set of its own, in reading order."""
    while tiles:
        yield tiles & -tiles
        tiles &= tiles - 1


def cover(tiles: int, sets: Sequence[int]) -> list[int]:
    """Return the indexes of some sets that hold all the tiles, none of them spare (greedy set cover)."""
    chosen, rest = [], tiles
    while rest:
        gains = [(one & rest).bit_count() for one in sets]
        chosen.append(gains.index(max(gains)))
        assert max(gains), "Every tile is in some set."
        rest &= ~sets[chosen[-1]]
    for index in list(chosen):
        if not tiles & ~reduce(or_, (sets[other] for other in chosen if other != index), 0):
            chosen.remove(index)
    return sorted(chosen)
