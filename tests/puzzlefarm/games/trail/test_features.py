"""Trail's features: their values, their agreement with the grade, and their bounds."""

import pytest

from puzzlefarm.engine.filters import Filter, all_features, measure_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.trail import game, measures
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.bounded_features import bounded_features
from tests.puzzlefarm.games.trail.puzzles import RECIPES, SNAKE, board, check

VARIED = [
    ("easy", {"height": 2, "width": 2, "max_numbered": 100}),
    ("easy", {"height": 3, "width": 8, "max_walls": 30}),
    ("medium", {"max_run": 1, "min_walls": 0, "max_walls": 0}),
    ("hard", {"height": 4, "width": 5, "max_run": 9}),
]


def features(puzzle):
    found = check(puzzle)
    return all_features(game, puzzle, found.solution, found.grade)


def test_the_features_of_a_snake():
    found = features(SNAKE)
    assert found.items() >= {"numbers": 3, "longest_leg": 5, "shortest_leg": 3, "detour": 4}.items()
    assert found.items() >= {"turns": 4, "longest_straight": 2, "ends_apart": 4}.items()
    assert found.items() >= {"walls": 1, "symmetry": "mirror"}.items()


def test_a_board_without_walls_has_no_symmetry_of_walls():
    found = features(board(2, 2, [(0, 0), (1, 0)]))
    assert found.items() >= {"walls": 0, "symmetry": "none", "turns": 2, "guesses": 0, "unsure": 0}.items()


def test_walls_that_a_half_turn_swaps_are_symmetric():
    walls = [((0, 0), (1, 0)), ((1, 2), (2, 2))]
    assert features(board(3, 3, [(0, 0), (2, 2)], walls))["symmetry"] == "half-turn"


def test_a_filter_on_guesses_does_not_run_the_solver(monkeypatch):
    monkeypatch.setattr(measures, "deductions", lambda *_: 1 / 0)
    found = check(SNAKE)
    measure = measure_of(game, SNAKE, found.solution, found.grade)
    assert Filter(game, ["guesses<9"]).miss(measure) is None
    with pytest.raises(ZeroDivisionError):
        Filter(game, ["reveals=0"]).miss(measure)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes"), [(name, {}) for name in RECIPES] + VARIED)
def test_features_agree_with_the_grade_and_keep_their_bounds(name, changes):
    for found in bounded_features(game, name, 200, **changes):
        assert found["shortest_leg"] <= found["longest_leg"] > found["detour"]
        assert bool(found["guesses"]) == bool(found["unsure"])
        assert found["score"] % 100_000 > 5 * found["unsure"]


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("easy", "walls>2"),
        ("easy", "ends_apart=1"),
        ("easy", "level=expert"),
        ("medium", "longest_straight>5"),
        ("hard", "numbers>14"),
        ("expert", "longest_leg<4"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible: it asks for"):
        maker_for("trail", filtered_name(name, [wish]))
