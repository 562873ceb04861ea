import pytest

from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.lines import game
from puzzlefarm.games.lines.shapes import SHAPE_NAMES
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.lines.puzzles import ACROSS_A_HOLE, RECIPES, RULES, check, made, puzzle, recipe


def features(one):
    found = check(one)
    return all_features(game, one, found.solution, found.grade)


def test_one_line_that_holds_back_two_is_a_bottleneck():
    values = features(ACROSS_A_HOLE)
    assert (values["shape"], values["lines"], values["gaps"], values["straight_lines"]) == ("other", 3, 1, 3)
    assert (values["clear-run"], values["narrowest"], values["widest"], values["bottlenecks"]) == (3, 1, 2, 1)


def test_bends_and_lengths_are_counted_line_by_line():
    # ╶─╮ ╭─▶
    # · ╰─╯ ·
    # ╶───▶ ·
    winding = [[0, 0], [0, 1], [1, 1], [1, 2], [0, 2], [0, 3]]
    values = features(puzzle(".... .... ....", winding, [[2, 0], [2, 1], [2, 2]]))
    assert (values["most_bends"], values["straight_lines"], values["gaps"]) == (4, 1, 3)
    assert (values["shape"], values["shortest_line"], values["longest_line"]) == ("rectangle", 3, 6)


@pytest.mark.parametrize("shape", SHAPE_NAMES)
def test_a_built_in_shape_is_recognised_however_it_is_turned(shape):
    assert {features(twin)["shape"] for twin in game.twins(made(shape=shape).puzzle)} == {shape}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in RECIPES),
        ("easy", {"height": 3, "width": 4, "min_depth": 1, "min_bent": 0, "max_free": 100}),
        ("easy", {"shape": "heart", "max_length": 2, "min_bent": 0, "min_cover": 50, "max_free": 100}),
        ("easy", {"height": 5, "width": 13, "max_length": 200, "min_depth": 1}),
    ],
)
def test_features_agree_with_the_grade_the_generator_the_bounds_and_twins(name, changes):
    bounds, declared = game.feature_bounds(recipe(name, **changes), RULES), features_of(game)
    for seed in range(200):
        one = made(name, seed, **changes)
        values = features(one.puzzle)
        assert values.keys() == declared.keys() == bounds.keys()
        assert one.known == {"depth": values["depth"], "free": values["free"]}
        assert values["narrowest"] <= values["free"] <= values["widest"]
        assert values["bottlenecks"] <= values["depth"] <= values["clear-run"] == values["lines"]
        for key, (least, most) in bounds.items():
            rank = declared[key].words.index if declared[key].words else float
            assert rank(least) <= rank(values[key]) <= rank(most), key
        if seed < 5:
            assert all(features(twin) == values for twin in game.twins(one.puzzle))


@pytest.mark.parametrize(
    "wish", ["level=hard", "depth<3", "longest_line>5", "shape=other", "gaps>6", "free=0"]
)
def test_an_impossible_wish_is_refused(wish):
    with pytest.raises(BadInput, match="is impossible"):
        maker_for("lines", filtered_name("easy", [wish]))
