"""Ripples and their rings as bitboards, for kernels.

A ripple is stored as two sets of tiles (see tiles.py), both read from a precomputed table. For radius 2:

    . . o . .
    . o - o .      o  the ring, which holds exactly one fish
    o - 2 - o      -  the inside, which holds none and includes the ripple's own tile
    . o - o .
    . . o . .
"""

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
    """A table of ripples, indexed by number. `board_with` makes a board from any set of them."""

    water: Bits
    fish_count: int
    ring: Slots[Bits]
    inside: Slots[Bits]
    radius: Slots[int]
    board_rings: Slots[Bits]
    """Storage for the rings of the latest board, so that making a board allocates nothing."""


class Board(NamedTuple):
    """What a player sees: the rings and the number of fish."""

    rings: Slots[Bits]
    ring_count: int
    fish_count: int
    on_rings: Bits
    """The water tiles that are on some ring."""
    open: Bits
    """Those of `on_rings` that are inside no ring. Only they can hold a fish."""


def _table_of_insides() -> Words:
    """Build the table that holds, for each tile and radius, the tiles nearer than that radius."""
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
def blank_ripples(water: Bits, fish_count: int) -> Ripples:
    ring, inside, board_rings = slots(CAPACITY, water), slots(CAPACITY, water), slots(CAPACITY, water)
    return Ripples(water, fish_count, ring, inside, slots(CAPACITY, 0), board_rings)


@kernel
def set_ripple(ripples: Ripples, number: int, tile: int, radius: int) -> None:
    ripples.ring[number] = ring_at(tile, radius)
    ripples.inside[number] = inside_at(tile, radius)
    ripples.radius[number] = radius


@kernel
def board_with(ripples: Ripples, chosen: Bits) -> Board:
    """Return the board that shows the chosen ripples. The next call overwrites its rings."""
    on_rings, inside, count = nothing(), nothing(), 0
    for ripple in members(chosen):
        ripples.board_rings[count] = ripples.ring[ripple]
        on_rings |= ripples.ring[ripple]
        inside |= ripples.inside[ripple]
        count += 1
    on_rings &= ripples.water
    return Board(ripples.board_rings, count, ripples.fish_count, on_rings, on_rings & ~inside)


def packed(pond: Puzzle) -> tuple[Words, int, NDArray[np.int64]]:
    """Return a pond as entry kernels take it: the water, the fish count and each ripple's tile and radius."""
    places: list[int] = []
    for row, column, radius in pond.ripples:
        places += row * LONGEST_SIDE + column, radius
    return _water_words(pond.water), pond.fish, np.array(places, np.int64)


@lru_cache(maxsize=256)
def _water_words(water: Rows) -> Words:
    return as_words([water_tiles(water)])


@inlined
def unpacked(water: Words, fish_count: int, places: NDArray[np.int64]) -> tuple[Ripples, Bits]:
    """Return a packed pond's ripples, numbered in the pond's order, and the set of all their numbers."""
    ripples = blank_ripples(bits_at(water, 0), fish_count)
    return ripples, _set_ripples(ripples, places)


@kernel
def _set_ripples(ripples: Ripples, places: NDArray[np.int64]) -> Bits:
    drawn = nothing()
    for ripple in range(len(places) // 2):
        set_ripple(ripples, ripple, places[2 * ripple], places[2 * ripple + 1])
        drawn |= only(ripple)
    return drawn
