"""Ponds for the tests: made from recipes, or typed."""

from functools import cache

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Pond, Recipe, Rules
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import parse
from puzzlefarm.recipes import define

RULES = Rules()
LOOSE = Rules(max_rings=121, min_ring_share=0.0, fish_gap=1)


@cache
def built_in(name):
    return define(game, name, {}, {}).values(game)


def recipe(name="six-fish", **changes):
    return parse(Recipe, built_in(name).to_dict() | changes, "Recipe")


def made(name="six-fish", seeds=1, rules=RULES, **changes):
    wanted = recipe(name, **changes)
    return [game.generate(wanted, rules, Stream.of("seiche", name, seed)) for seed in range(seeds)]


def pond(fish, *ripples, water=("." * 7,) * 7):
    return Pond(water=water, fish=fish, ripples=ripples)
