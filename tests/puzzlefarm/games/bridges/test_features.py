import pytest

from puzzlefarm.conditions import filtered_name
from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.grades import TECHNIQUES
from tests import outside
from tests.puzzlefarm.games.bridges.puzzles import RECIPES, RULES, check, made, puzzle, recipe
from tests.puzzlefarm.games.making import made_from_seeds


def features(one):
    found = check(one)
    return all_features(game, one, found.solution, found.grade)


@pytest.mark.parametrize(
    ("one", "expected"),
    [
        (puzzle("11"), {"islands": 2, "ones": 2, "longest_bridge": 0, "counting": 1, "deductions": 1}),
        (
            puzzle("3..2 .... 1..."),
            {"ones": 1, "highest_number": 3, "double_bridges": 1, "longest_bridge": 2, "cycles": 0},
        ),
        (puzzle("3..2 .... 1..."), {"symmetry": "none", "counting": 2, "opening": 2, "longest_what_if": 0}),
        # No side of the ring may be double, and counting then builds all four.
        (puzzle("2.2 ... 2.2"), {"isolated-pair": 4, "counting": 4, "opening": 4, "narrowest": 4}),
        (puzzle("2.2 ... 2.2"), {"hardest_at": 0, "cycles": 1, "symmetry": "quarter-turn"}),
    ],
)
def test_the_features_of_small_puzzles_are_those_worked_out_by_hand(one, expected):
    values = features(one)
    assert values.keys() == features_of(game).keys()
    assert {name: values[name] for name in expected} == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in RECIPES),
        *[
            ("easy", {"height": 3, "width": 3, "max_cover": 50}),
            ("easy", {"height": 3, "width": 12, "loops": 100, "doubles": 100}),
            ("medium", {"loops": 0, "doubles": 0}),
            ("hard", {"height": 7, "width": 12}),
        ],
    ],
)
def test_the_features_agree_with_the_grade_and_keep_the_recipes_bounds(name, changes):
    bounds = game.feature_bounds(recipe(name, **changes), RULES)
    batch = [one for one in made_from_seeds(game, name, range(200), **changes) if one.known]
    assert len(batch) > 100
    for one in batch:
        values = features(one.puzzle)
        assert one.known == check(one.puzzle).grade
        used = [technique for technique in TECHNIQUES if values.get(technique)]
        assert used[-1] == values["hardest"]
        assert values["what-if"] == values["what_ifs"]
        assert bool(values["longest_what_if"]) == bool(values["what_ifs"])
        for feature, (least, most) in bounds.items():
            words = features_of(game)[feature].words
            rank = words.index if words else float
            assert rank(least) <= rank(values[feature]) <= rank(most), feature


def test_the_features_of_outside_puzzles_agree_with_their_grades():
    puzzles = [puzzle(row["grid"]) for row in outside.rows("bridges-tatham")]
    measured = [features(one) for one in puzzles if check(one).grade]
    assert measured
    for values in measured:
        assert values[values["hardest"]] > 0
        assert values["what-if"] == values["what_ifs"]


@pytest.mark.parametrize("name", RECIPES)
def test_twins_have_the_same_features(name):
    for seed in range(10):
        one = made(name, seed).puzzle
        assert all(features(twin) == features(one) for twin in game.twins(one))


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("easy", "only-link>0"),
        ("easy", "islands>14"),
        ("easy", "longest_bridge>5"),
        ("medium", "hardest=what-if"),
        ("medium", "level=hard"),
        ("hard", "what_ifs>=3"),
        ("expert", "what-if<3"),
        ("expert", "highest_number=9"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible: it asks for"):
        maker_for("bridges", filtered_name(name, [wish]))
