"""The features of a recipe's puzzles, each checked against the game's bounds and what its generator knew."""

from functools import cache

from puzzlefarm.engine.filters import features_of, measure_of
from tests.puzzlefarm.games.making import made_from_seeds, recipe_of


def bounded_features(game, name, seeds, without=(), **changes):
    rules, declared = game.about.rules(), features_of(game)
    bounds, measured = game.feature_bounds(recipe_of(game, name, **changes), rules), []
    declared, bounds = ({key: one[key] for key in one if key not in without} for one in (declared, bounds))
    for made in made_from_seeds(game, name, range(seeds), **changes):
        if made.puzzle:
            grade = game.check(made.puzzle, rules, made.solution, 2).grade
            measure = cache(measure_of(game, made.puzzle, made.solution, grade))
            found = {key: measure(feature.source)[key] for key, feature in declared.items()}
            assert (made.known or {}).items() <= found.items()
            for key, (least, most) in bounds.items():
                rank = declared[key].words.index if declared[key].words else float
                assert rank(least) <= rank(found[key]) <= rank(most), key
            measured.append(found)
    assert len(measured) > seeds // 2
    return measured
