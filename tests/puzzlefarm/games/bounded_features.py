"""The features of a recipe's puzzles, each checked against the game's bounds and what its generator knew."""

from puzzlefarm.engine.filters import all_features, features_of
from tests.puzzlefarm.games.making import made_from_seeds, recipe_of


def bounded_features(game, name, seeds, **changes):
    rules, declared = game.about.rules(), features_of(game)
    bounds, measured = game.feature_bounds(recipe_of(game, name, **changes), rules), []
    for made in made_from_seeds(game, name, range(seeds), **changes):
        if made.puzzle:
            grade = game.check(made.puzzle, rules, made.solution, 2).grade
            found = all_features(game, made.puzzle, made.solution, grade)
            assert (made.known or {}).items() <= found.items()
            for key, (least, most) in bounds.items():
                rank = declared[key].words.index if declared[key].words else float
                assert rank(least) <= rank(found[key]) <= rank(most), key
            measured.append(found)
    assert len(measured) > seeds // 2
    return measured
