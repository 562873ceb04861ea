"""The project's random number generator: counter-based SplitMix64, which is the same on every machine.

A stream belongs to one game, recipe and seed. Each try has its own sequence of draws, and draw n of a try
comes from `mix(try key + n × STRIDE)`. So no draw depends on what earlier tries or seeds drew.

Kernels compile these constants in, so this file is part of every game's source hash.
"""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

WORD = (1 << 64) - 1
STRIDE = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB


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
        return cls(mix(_recipe_key(game, recipe) ^ mix(seed + STRIDE)))

    def for_try(self, number: int) -> Draws:
        """Return the draws of try `number`, starting from the first."""
        return Draws(mix(self.key ^ mix(number + STRIDE)))


@lru_cache(maxsize=256)
def _recipe_key(game: str, recipe: str) -> int:
    return int.from_bytes(blake2b(f"{game}\0{recipe}".encode(), digest_size=8).digest(), "big")
