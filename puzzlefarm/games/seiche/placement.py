"""The start of every try: places the fish at random, and lists the ripples that they allow."""

from typing import NamedTuple

from puzzlefarm.games.seiche.rings import Ripples, ring_at, set_ripple
from puzzlefarm.kit.bits import Bits, Words, bits_at, members, none_of, only
from puzzlefarm.kit.draws import Draws, any_member
from puzzlefarm.kit.kernels import kernel


class Spacing(NamedTuple):
    """The rule settings that limit where fish and ripples go, as tables of sets of tiles."""

    too_close: Words
    """For each tile, the tiles where no other fish may be if a fish is on it."""
    sites: Words
    """For each radius, the water tiles where enough of a ring of that radius is on the board."""


class Draft(NamedTuple):
    """A pond under construction. Each ripple's number is its tile."""

    fish: Bits
    ripples: Bits


@kernel
def hide_fish(water: Bits, count: int, spacing: Spacing, draws: Draws) -> Bits:
    """Return `count` random fish that keep their distance, or no fish if the room runs out."""
    fish, room = none_of(water), water
    for _ in range(count):
        if not room:
            return none_of(water)
        tile = any_member(draws, room)
        fish |= only(tile)
        room &= ~bits_at(spacing.too_close, tile)
    return fish


@kernel
def tiles_at_distance(water: Bits, fish: Bits, radius: int) -> tuple[Bits, Bits]:
    """Return the tiles that are `radius` steps from at least one fish, and those so far from exactly one."""
    once, twice = none_of(water), none_of(water)
    for tile in members(fish):
        wave = ring_at(water, tile, radius)
        twice |= once & wave
        once |= wave
    return once, once & ~twice


@kernel
def set_every_ripple(ripples: Ripples, fish: Bits, spacing: Spacing) -> Bits:
    """Store every ripple that the fish allow in `ripples`, and return their tiles.

    A tile can have a ripple if it has a single nearest fish and enough of the ring is on the board.
    """
    possible, nearer = none_of(fish), fish
    for radius in range(1, len(spacing.sites)):
        reached, by_one = tiles_at_distance(ripples.water, fish, radius)
        for tile in members(by_one & ~nearer & bits_at(spacing.sites, radius)):
            set_ripple(ripples, tile, tile, radius)
            possible |= only(tile)
        nearer |= reached
    return possible
