"""Where fish may hide and ripples may sit, and the start of every try."""

from typing import NamedTuple

from puzzlefarm.games.seiche.rings import Ripples, put, ring_at
from puzzlefarm.kit.bits import Bits, Words, bits_at, members, nothing, only
from puzzlefarm.kit.draws import Draws, any_member
from puzzlefarm.kit.kernels import kernel


class Spacing(NamedTuple):
    """The rule settings, as sets of tiles."""

    too_close: Words
    """For each tile, where a fish on it leaves no room for another."""
    sites: Words
    """For each radius, the water where enough of such a ring is on the board."""


class Draft(NamedTuple):
    """A pond on the way. Its ripples are numbered by their tiles."""

    fish: Bits
    ripples: Bits


@kernel
def hide_fish(water: Bits, count: int, spacing: Spacing, draws: Draws) -> Bits:
    """`count` fish that keep their distance, or none if the first leave no room for the last."""
    fish, room = nothing(), water
    for _ in range(count):
        if not room:
            return nothing()
        tile = any_member(draws, room)
        fish |= only(tile)
        room &= ~bits_at(spacing.too_close, tile)
    return fish


@kernel
def waves(fish: Bits, radius: int) -> tuple[Bits, Bits]:
    """The tiles at this distance from some fish, and those of them that are so from only one."""
    once, twice = nothing(), nothing()
    for tile in members(fish):
        wave = ring_at(tile, radius)
        twice |= once & wave
        once |= wave
    return once, once & ~twice


@kernel
def put_every_ripple(ripples: Ripples, fish: Bits, spacing: Spacing) -> Bits:
    """A tile can have a ripple if its nearest fish is alone at that distance."""
    possible, nearer = nothing(), fish
    for radius in range(1, len(spacing.sites)):
        reached, by_one = waves(fish, radius)
        for tile in members(by_one & ~nearer & bits_at(spacing.sites, radius)):
            put(ripples, tile, tile, radius)
            possible |= only(tile)
        nearer |= reached
    return possible
