"""Ripples and their rings, as kernels see them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.seiche.model import LONGEST_RADIUS, LONGEST_SIDE, MOST_TILES, Puzzle
from puzzlefarm.games.seiche.tiles import CELLS, water_tiles
from puzzlefarm.kit.bits import CAPACITY, Bits, Words, as_words, bits_at, members, nothing, only
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.rows import Rows
from puzzlefarm.kit.slots import Slots, slots

_RADII = LONGEST_RADIUS + 2


class Ripples(NamedTuple):
    """Numbered ripples, any set of which can be laid on the water."""

    water: Bits
    fish_count: int
    ring: Slots[Bits]
    inside: Slots[Bits]
    radius: Slots[int]
    laid: Slots[Bits]
    """Holds the rings of the board that was laid last."""


class Board(NamedTuple):
    """All that a player is shown."""

    rings: Slots[Bits]
    ring_count: int
    fish_count: int
    on_rings: Bits
    """The water that some ring passes over."""
    open: Bits
    """The part of that which is inside no ring."""


def _table_of_insides() -> Words:
    rows, columns = np.array(CELLS).T
    distance = abs(rows[:, None] - rows) + abs(columns[:, None] - columns)
    nearer = np.zeros((MOST_TILES, _RADII, CAPACITY), np.bool_)
    nearer[:, :, :MOST_TILES] = distance[:, None, :] < np.arange(_RADII)[:, None]
    return np.packbits(nearer, axis=2, bitorder="little").view("<u8").astype(np.uint64).reshape(-1, 2)


_INSIDES = _table_of_insides()


@kernel
def inside_at(tile: int, radius: int) -> Bits:
    return bits_at(_INSIDES, tile * _RADII + radius)


@kernel
def ring_at(tile: int, radius: int) -> Bits:
    return inside_at(tile, radius + 1) & ~inside_at(tile, radius)


@inlined
def no_ripples(water: Bits, fish_count: int) -> Ripples:
    ring, inside, laid = slots(CAPACITY, water), slots(CAPACITY, water), slots(CAPACITY, water)
    return Ripples(water, fish_count, ring, inside, slots(CAPACITY, 0), laid)


@kernel
def put(ripples: Ripples, number: int, tile: int, radius: int) -> None:
    ripples.ring[number] = ring_at(tile, radius)
    ripples.inside[number] = inside_at(tile, radius)
    ripples.radius[number] = radius


@kernel
def lay(ripples: Ripples, chosen: Bits) -> Board:
    """The board that shows the chosen ripples. It lasts until the next is laid."""
    on_rings, inside, count = nothing(), nothing(), 0
    for ripple in members(chosen):
        ripples.laid[count] = ripples.ring[ripple]
        on_rings |= ripples.ring[ripple]
        inside |= ripples.inside[ripple]
        count += 1
    on_rings &= ripples.water
    return Board(ripples.laid, count, ripples.fish_count, on_rings, on_rings & ~inside)


def packed(pond: Puzzle) -> tuple[Words, int, NDArray[np.int64]]:
    """A pond as an entry kernel takes it: the water, the count of fish, and each ripple's tile and radius."""
    places: list[int] = []
    for row, column, radius in pond.ripples:
        places += row * LONGEST_SIDE + column, radius
    return _water_words(pond.water), pond.fish, np.array(places, np.int64)


@lru_cache(maxsize=256)
def _water_words(water: Rows) -> Words:
    return as_words([water_tiles(water)])


@inlined
def unpacked(water: Words, fish_count: int, places: NDArray[np.int64]) -> tuple[Ripples, Bits]:
    """A pond's ripples, numbered in its own order, and the set of them all."""
    ripples = no_ripples(bits_at(water, 0), fish_count)
    return ripples, _draw_rings(ripples, places)


@kernel
def _draw_rings(ripples: Ripples, places: NDArray[np.int64]) -> Bits:
    drawn = nothing()
    for ripple in range(len(places) // 2):
        put(ripples, ripple, places[2 * ripple], places[2 * ripple + 1])
        drawn |= only(ripple)
    return drawn
