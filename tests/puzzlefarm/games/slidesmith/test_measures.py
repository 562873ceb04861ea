import pytest

from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.slidesmith import game
from puzzlefarm.games.slidesmith.features import COSTS
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.slidesmith.puzzles import RECIPES, RULES, check, made, recipe, run


def features(one):
    found = check(one)
    return all_features(game, one, found.solution, found.grade)


def test_the_typed_run_has_the_features_that_its_drawing_shows():
    values = features(run())
    assert [values[name] for name in COSTS] == [2, 2, 3, 4, 3]
    assert (values["par"], values["shortest_round"], values["longest_round"]) == (14, 2, 4)
    assert (values["walls"], values["bars"], values["longest_bar"]) == (8, 4, 2)
    assert (values["tiles"], values["colours"], values["gap"]) == (20, 6, "inner")


@pytest.mark.parametrize(("place", "word"), [(0, "corner"), (24, "corner"), (9, "edge"), (12, "centre")])
def test_the_gap_is_named_by_its_place(place, word):
    tiles = "ABCDEF" * 4
    text = f"{tiles[:place]}.{tiles[place:]}"
    one = run(board=[text[start : start + 5] for start in range(0, 25, 5)])
    assert game.layout_features(one, None)["gap"] == word


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in RECIPES),
        ("easy", {"tiles": [2, 3, 5, 3, 2], "min_par": 9, "max_bars": 4, "max_bar_length": 4}),
        ("medium", {"max_par": 10}),
    ],
)
def test_features_agree_with_the_grade_the_generator_the_bounds_and_twins(name, changes):
    bounds = game.feature_bounds(recipe(name, **changes), RULES)
    for seed in range(200):
        one = made(name, seed, **changes)
        values = features(one.puzzle)
        assert values.keys() == features_of(game).keys()
        assert [values[cost] for cost in COSTS] == check(one.puzzle).grade["costs"]
        assert one.known.keys() == {"score", "widest_frontier"}
        assert max(values["opening"], values["endings"]) <= values["widest_frontier"]
        assert one.known.items() <= values.items()
        assert [key for key, (least, most) in bounds.items() if not least <= values[key] <= most] == []
        if seed < 10:
            assert all(features(twin) == values for twin in game.twins(one.puzzle))


def test_the_generator_claims_nothing_of_a_run_that_need_not_be_fair():
    one = made(fair=False)
    assert one.puzzle
    assert one.known is None


@pytest.mark.parametrize("wish", ["par>15", "cost_1=3", "longest_round>=5", "bars<4", "walls>12", "score<48"])
def test_an_impossible_wish_is_refused(wish):
    with pytest.raises(BadInput, match="is impossible"):
        maker_for("slidesmith", filtered_name("hard", [wish]))
