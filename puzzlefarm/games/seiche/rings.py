"""Ripples and their rings as bitboards, for kernels.

A ripple is stored as two sets of water tiles (see tiles.py), which are read from tables. For radius 2:

    . . o . .
    . o - o .      o  the ring, which holds exactly one fish
    o - 2 - o      -  the inside, which holds none and includes the ripple's own tile
    . o - o .
    . . o . .
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlefarm.games.seiche.model import LONGEST_RADIUS, LONGEST_SIDE, Puzzle
from puzzlefarm.games.seiche.tiles import NARROW_SIDE, water_tiles
from puzzlefarm.kit.bits import (
    CAPACITY,
    Bits,
    Words,
    as_words,
    bits_at,
    capacity,
    members,
    none_of,
    nothing,
    only,
)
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
    """The tiles that are on some ring."""
    open: Bits
    """Those of `on_rings` that are inside no ring. Only they can hold a fish."""


def _table_of(compares: np.ufunc) -> Words:
    """Build a table that holds, for each radius and tile, the tiles whose distance compares so with it.

    Its first half is for narrow sets, and its second for wide ones.
    """
    sets = np.zeros((2, _RADII, CAPACITY, CAPACITY), np.bool_)
    for half, side in zip(sets, (NARROW_SIDE, LONGEST_SIDE), strict=True):
        rows, columns = np.divmod(np.arange(side * side), side)
        distance = abs(rows[:, None] - rows) + abs(columns[:, None] - columns)
        half[:, : side * side, : side * side] = compares(distance, np.arange(_RADII)[:, None, None])
    return np.packbits(sets, axis=3, bitorder="little").view("<u8").astype(np.uint64).reshape(-1, 2)


_INSIDES, _RINGS = _table_of(np.less), _table_of(np.equal)


@kernel
def _look_up(table: Words, among: Bits, tile: int, radius: int) -> Bits:
    half = capacity(among) // CAPACITY
    return among & bits_at(table, (half * _RADII + radius) * CAPACITY + tile)


@kernel
def inside_at(among: Bits, tile: int, radius: int) -> Bits:
    """Return the tiles of `among` that are nearer to `tile` than `radius`."""
    return _look_up(_INSIDES, among, tile, radius)


@kernel
def ring_at(among: Bits, tile: int, radius: int) -> Bits:
    """Return the tiles of `among` that are `radius` steps from `tile`."""
    return _look_up(_RINGS, among, tile, radius)


@inlined
def blank_ripples(water: Bits, fish_count: int) -> Ripples:
    ring, inside, board_rings = slots(CAPACITY, water), slots(CAPACITY, water), slots(CAPACITY, water)
    return Ripples(water, fish_count, ring, inside, slots(CAPACITY, 0), board_rings)


@kernel
def set_ripple(ripples: Ripples, number: int, tile: int, radius: int) -> None:
    ripples.ring[number] = ring_at(ripples.water, tile, radius)
    ripples.inside[number] = inside_at(ripples.water, tile, radius)
    ripples.radius[number] = radius


@kernel
def board_with(ripples: Ripples, chosen: Bits) -> Board:
    """Return the board that shows the chosen ripples. The next call overwrites its rings."""
    on_rings, inside, count = none_of(ripples.water), none_of(ripples.water), 0
    for ripple in members(chosen):
        ripples.board_rings[count] = ripples.ring[ripple]
        on_rings |= ripples.ring[ripple]
        inside |= ripples.inside[ripple]
        count += 1
    return Board(ripples.board_rings, count, ripples.fish_count, on_rings, on_rings & ~inside)


def packed(pond: Puzzle) -> tuple[Words, int, bytes]:
    """Return a pond as entry kernels take it: the water, the fish count, and three bytes for each ripple."""
    return _water_words(pond.water), pond.fish, bytes(sum(pond.ripples, ()))


@lru_cache(maxsize=256)
def _water_words(water: Rows) -> Words:
    return as_words([water_tiles(water)])


@inlined
def unpacked(water: Words, fish_count: int, places: bytes) -> tuple[Ripples, Bits]:
    """Return a packed pond's ripples, numbered in the pond's order, and the set of all their numbers."""
    ripples = blank_ripples(bits_at(water, 0), fish_count)
    return ripples, _set_ripples(ripples, places)


@kernel
def _set_ripples(ripples: Ripples, places: bytes) -> Bits:
    drawn = nothing()
    for ripple in range(len(places) // 3):
        row, column, radius = places[3 * ripple], places[3 * ripple + 1], places[3 * ripple + 2]
        set_ripple(ripples, ripple, row * LONGEST_SIDE + column, int(radius))
        drawn |= only(ripple)
    return drawn
