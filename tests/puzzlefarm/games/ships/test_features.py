import pytest

from puzzlefarm.conditions import filtered_name
from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.ships import game
from puzzlefarm.games.ships.grades import TECHNIQUES
from tests import outside
from tests.puzzlefarm.games.making import made_from_seeds
from tests.puzzlefarm.games.ships.puzzles import RECIPES, RULES, check, made, puzzle, recipe

CORNER = puzzle("201", "111", "21", "... ... ..o")
"""Full lines settle six squares, and the two that are left are forced."""


def features(one):
    found = check(one)
    return all_features(game, one, found.solution, found.grade)


@pytest.mark.parametrize(
    ("one", "expected"),
    [
        (CORNER, {"given": 1, "given_pieces": 1, "given_water": 0, "empty_lines": 1, "highest_count": 2}),
        (CORNER, {"edge_pieces": 3, "full-line": 6, "forced-line": 2, "deductions": 8}),
        (CORNER, {"opening": 6, "narrowest": 6, "hardest_at": 75, "longest_lookahead": 0}),
        (puzzle("010", "010", "1", "~.. ... ..."), {"given_water": 1, "edge_pieces": 0, "full-line": 7}),
        (puzzle("1", "1", "1", "o"), {"hardest": "none", "deductions": 0}),
    ],
)
def test_the_features_of_small_puzzles_are_those_worked_out_by_hand(one, expected):
    values = features(one)
    assert values.keys() == features_of(game).keys()
    assert {name: values[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in RECIPES),
        *[
            ("easy", {"height": 1, "width": 9, "fleet": (3, 1), "revealed": 0}),
            ("easy", {"revealed": 20}),
            ("medium", {"height": 5, "width": 12}),
            ("hard", {"drop_spares": True, "revealed": 10}),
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
        assert values["lookahead"] == values["lookaheads"]
        assert values["deductions"] + values["given"] == one.puzzle.height * one.puzzle.width
        assert values["narrowest"] >= 1
        for feature, (least, most) in bounds.items():
            words = features_of(game)[feature].words
            rank = words.index if words else float
            assert rank(least) <= rank(values[feature]) <= rank(most), feature


def test_the_features_of_outside_puzzles_agree_with_their_grades():
    puzzles = [
        puzzle(row["rows"], row["cols"], row["fleet"], row["given"]) for row in outside.rows("ships-csplib")
    ]
    measured = [features(one) for one in puzzles if check(one).grade]
    assert measured
    for values in measured:
        assert values[values["hardest"]] > 0
        assert values["lookahead"] == values["lookaheads"]


@pytest.mark.parametrize("name", RECIPES)
def test_twins_have_the_same_features(name):
    for seed in range(10):
        one = made(name, seed).puzzle
        assert all(features(twin) == features(one) for twin in game.twins(one))


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("easy", "overlap>0"),
        ("easy", "given<3"),
        ("easy", "highest_count<3"),
        ("medium", "hardest=lookahead"),
        ("medium", "level=hard"),
        ("hard", "lookaheads>=3"),
        ("expert", "lookahead<3"),
        ("expert", "edge_pieces>20"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible: it asks for"):
        maker_for("ships", filtered_name(name, [wish]))
