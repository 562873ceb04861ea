"""Computes a grade from the board's size, the legs between its numbers, and the counter's guesses."""

from itertools import pairwise
from math import isqrt

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS, level_nearest
from puzzlefarm.models import Json

_AREAS = (25, 36, 49, 64)
"""The board areas of the built-in recipes, one for each level."""


def level_of(squares: int) -> int:
    return level_nearest(squares, _AREAS)


def grade_of(numbers: bytes, path: bytes, guesses: int, unsure: int) -> Json:
    level = level_of(len(path))
    legs = [end - start for start, end in pairwise(map(path.index, numbers))]
    reach = 10 * sum([leg * leg for leg in legs]) // sum(legs)
    score = LEVEL_POINTS * level + reach + 5 * unsure + isqrt(400 * guesses)
    return {"level": LEVELS[level], "score": score, "numbers": len(numbers), "longest_leg": max(legs)}
