"""Calls at the limits of what the kernels accept, to be run with bounds checking on."""

from functools import partial
from random import Random

from tests.puzzlefarm.games.stars.puzzles import (
    check,
    damaged,
    generated,
    hint,
    maker,
    short_of_rows,
    stripes,
    walk,
)


def answers():
    random = Random(0)
    for side in 1, 2, 3, 4, 15, 16:
        yield check(stripes(side), most=1000)
        yield check(damaged(stripes(side), random, 200), [(-1, 99)], most=50)
    yield hint(stripes(1))
    yield check(short_of_rows())
    for size in 4, 5, 16:
        for groups in "never", "allowed", "needed":
            for share in -(-100 // size), 100:
                yield maker("easy", size=size, groups=groups, max_share=share, max_tries=3).make(0)
    for side, stars in (1, 4), (8, 2), (16, 2), (16, 4):
        yield check(stripes(side, stars), most=3)
    yield maker("two-medium", size=16, stars=4, max_tries=1).make(0)
    yield from walk(partial(hint, generated("two-expert", 1)[0].puzzle))
    for sound in generated("expert", 2, size=16) + generated("easy", 5, size=4):
        yield check(damaged(sound.puzzle, random, 1))
        yield from walk(partial(hint, sound.puzzle))
