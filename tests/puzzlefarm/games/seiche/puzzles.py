"""Ponds for the tests: made from recipes, or typed."""

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Puzzle, Rules
from tests.puzzlefarm.games.making import made_from_seeds, recipe_of

RULES = Rules()
LOOSE = Rules(max_rings=121, min_ring_share=0.0, fish_gap=1)


def recipe(name="six-fish", **changes):
    return recipe_of(game, name, **changes)


def made(name="six-fish", seeds=1, rules=RULES, **changes):
    return made_from_seeds(game, name, range(seeds), rules, **changes)


def pond(fish, *ripples, water=("." * 7,) * 7):
    return Puzzle(water=water, fish=fish, ripples=ripples)
