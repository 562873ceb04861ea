"""The project's own randomness: counter-based, in integers, the same on every machine.

A stream belongs to one game, recipe and seed. Each try has its own run of draws, and draw n of a
try is `mix(try key + n × STRIDE)`, so nothing depends on what earlier tries or seeds drew.
"""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

WORD = (1 << 64) - 1
STRIDE = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB


def mix(word: int) -> int:
    """SplitMix64's finaliser: a one-to-one scrambling of 64 bits."""
    word &= WORD
    word = (word ^ word >> 30) * FIRST_MULTIPLIER & WORD
    word = (word ^ word >> 27) * SECOND_MULTIPLIER & WORD
    return word ^ word >> 31


class Draws:
    """One try's random numbers, for games in plain Python."""

    def __init__(self, key: int) -> None:
        self._counter = key

    def below(self, bound: int) -> int:
        """A number from 0 up to `bound`, which is at most 2³²."""
        self._counter += STRIDE
        return (mix(self._counter) >> 32) * bound >> 32


@dataclass(frozen=True, slots=True)
class Stream:
    key: int
    """An unsigned 64-bit word: all that a kernel needs."""

    @classmethod
    def of(cls, game: str, recipe: str, seed: int) -> "Stream":
        return cls(mix(_recipe_key(game, recipe) ^ mix(seed + STRIDE)))

    def for_try(self, number: int) -> Draws:
        return Draws(mix(self.key ^ mix(number + STRIDE)))


@lru_cache(maxsize=256)
def _recipe_key(game: str, recipe: str) -> int:
    return int.from_bytes(blake2b(f"{game}\0{recipe}".encode(), digest_size=8).digest(), "big")
