"""The project's random number generator: counter-based SplitMix64, which is the same on every machine.

A stream belongs to one game, recipe and seed. Each try has its own sequence of draws, and draw n of a try
comes from `mix(try key + n × STRIDE)`. So no draw depends on what earlier tries or seeds drew.

Kernels compile these constants in, so this file is part of every game's source hash.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

WORD = (1 << 64) - 1
STRIDE = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB
_SEEDS_AN_ARRAY = 512


def mix(word: int) -> int:
    """Scramble the low 64 bits of `word`, one to one, with SplitMix64's finaliser.

    Example:
        >>> hex(mix(STRIDE))
        '0xe220a8397b1dcdaf'
    """
    word &= WORD
    word = (word ^ word >> 30) * FIRST_MULTIPLIER & WORD
    word = (word ^ word >> 27) * SECOND_MULTIPLIER & WORD
    return word ^ word >> 31


class Draws:
    """The random numbers of one try, for games in plain Python. `Stream.for_try` supplies the `key`."""

    def __init__(self, key: int) -> None:
        self._counter = key

    def below(self, bound: int) -> int:
        """Draw a number from 0 to `bound` - 1. The bound is at most 2³²."""
        self._counter += STRIDE
        return (mix(self._counter) >> 32) * bound >> 32


@dataclass(frozen=True, slots=True)
class Stream:
    """The source of all of one seed's randomness. `Game.generate` receives one.

    Example:
        >>> stream = Stream.of("sudoku", "easy", 1)
        >>> stream.for_try(0).below(1000) == stream.for_try(0).below(1000)
        True
    """

    key: int
    """An unsigned 64-bit word. A kernel passes it to `kit.draws.draws_for_try`."""

    @classmethod
    def of(cls, game: str, recipe: str, seed: int) -> "Stream":
        """Return the stream for a game's name, a recipe's name and a seed."""
        return cls(_key_of(game, recipe, seed))

    def for_try(self, number: int) -> Draws:
        """Return the draws of try `number`, starting from the first."""
        return Draws(mix(self.key ^ mix(number + STRIDE)))


def streams_of(game: str, recipe: str, seeds: range) -> Iterator[Stream]:
    """Yield the stream of each seed. Many seeds are mixed at once in an array, which repays loading NumPy."""
    while seeds[_SEEDS_AN_ARRAY:]:
        import numpy as np

        words = np.fromiter(seeds, np.uint64, _SEEDS_AN_ARRAY)
        yield from map(Stream, _key_of(game, recipe, words).tolist())
        seeds = seeds[_SEEDS_AN_ARRAY:]
    yield from (Stream.of(game, recipe, seed) for seed in seeds)


def _key_of(game: str, recipe: str, seed: Any) -> Any:
    """Return the key of one seed's stream, or the keys for an array of seeds."""
    return mix(_recipe_key(game, recipe) ^ mix(seed + STRIDE))


@lru_cache(maxsize=256)
def _recipe_key(game: str, recipe: str) -> int:
    return int.from_bytes(blake2b(f"{game}\0{recipe}".encode(), digest_size=8).digest(), "big")
