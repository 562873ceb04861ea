"""Inputs at the limits of what the kernels accept. The golden tests run them with bounds checks on."""

from random import Random

import numpy as np

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Position, Rules, Solution
from puzzlefarm.kit.cells import all_cells
from tests.puzzlefarm.games.seiche.puzzles import LOOSE, RULES, made, pond, recipe

LARGEST = ("." * 11,) * 11


def answers():
    large = {"width": 11, "height": 11, "max_tries": 30}
    for method in ("search", "prune"):
        samples = [
            one for name in ("six-fish", "teach-2", "teach-3") for one in made(name, 10, method=method)
        ]
        for fish in (1, 2, 20, 60, 120, 121):
            samples += made(seeds=2, rules=LOOSE, method=method, fish=fish, **large)
        samples += made(rules=Rules(fish_gap=11, min_ring_share=1.0), method=method, fish=1, **large)
        samples += made(method=method, mask=["####"] * 4, max_tries=3)
        yield samples
        yield [game.hint(one.puzzle, Position()) for one in samples if one.puzzle]
    yield [
        game.off_recipe(recipe("teach-2"), m.puzzle, game.check(m.puzzle, RULES, None, 2))
        for m in made("teach-3")
    ]

    random, cells, lookalikes = Random(3), all_cells(11, 11), game.lookalikes()
    for count in (0, 1, 30, 120, 121):
        for radius in (1, 20):
            ripples = [(*cell, random.randint(1, radius)) for cell in random.sample(cells, count)]
            for fish in (1, 20, 121):
                yield game.check(pond(fish, *ripples, water=LARGEST), RULES, None, 100)
            traits = lookalikes.traits(pond(1, *ripples, water=LARGEST), Solution(fish=tuple(cells[:count])))
            for rules in (Rules(alike_share=0.0), RULES):
                yield lookalikes.keys(traits, rules).tolist()
                yield lookalikes.any_alike(traits, np.array([list(traits), [255] * 40], np.uint8), rules)
    yield game.check(pond(1, *[(5, 4, 1)] * 60, *[(5, 6, 1)] * 61, water=LARGEST), RULES, None, 2)
