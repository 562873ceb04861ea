"""A game's built-in recipes with any changes, impossible ones too, and what its generator makes of them."""

from functools import cache

from puzzlefarm.models import parse
from puzzlefarm.recipes import define
from puzzlefarm.stream import Stream


@cache
def _built_in(game, name):
    return define(game, name, {}, {}).values(game).to_dict()


def recipe_of(game, name="easy", **changes):
    return parse(game.about.recipe, _built_in(game, name) | changes, "Recipe")


def made_from_seeds(game, name, seeds, rules=None, **changes):
    recipe, rules = recipe_of(game, name, **changes), rules or game.about.rules()
    return [game.generate(recipe, rules, Stream.of(game.about.name, name, seed)) for seed in seeds]


def made_by(game, name="easy", seed=0, **changes):
    return made_from_seeds(game, name, [seed], **changes)[0]
