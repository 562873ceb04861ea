"""Sudoku's features: their values, their agreement with the grade, and their bounds."""

import pytest

from puzzlefarm.engine.filters import all_features
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.grades import TECHNIQUES
from puzzlefarm.games.sudoku.model import Puzzle
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.bounded_features import bounded_features
from tests.puzzlefarm.games.sudoku.puzzles import RECIPES, check, rows

VARIED = [
    ("easy", {"size": 4, "min_clues": 0, "max_clues": 15}),
    ("easy", {"size": 9, "min_clues": 0, "max_clues": 80}),
    ("hard", {"needs": "pairs"}),
    ("hard", {"size": 6, "min_clues": 0}),
]


def features(text):
    found = check(text)
    return all_features(game, Puzzle(grid=rows(text)), found.solution, found.grade)


def test_a_grid_that_lacks_one_digit_is_filled_in_one_round():
    found = features(".234 34.2 2.43 432.".replace(" ", ""))
    assert found.items() >= {"clues": 12, "rarest_digit": 0, "fullest_unit": 3, "empty_lines": 0}.items()
    assert found.items() >= {"hidden-single": 4, "deductions": 4, "opening": 4, "narrowest": 4}.items()
    assert found.items() >= {"symmetry": "half-turn", "stalls": 0, "techniques": 0, "hardest_at": 0}.items()


def test_empty_boxes_and_lines_are_counted_apart():
    found = features(".... ..12 2143 4321".replace(" ", ""))
    assert (found["empty_boxes"], found["empty_lines"], found["symmetry"]) == (1, 1, "none")


def test_a_full_grid_has_no_deductions():
    found = features("1234341221434321")
    assert (found["deductions"], found["opening"], found["symmetry"]) == (0, 0, "quarter-turn")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes"), [(name, {}) for name in RECIPES] + VARIED)
def test_features_agree_with_the_grade_and_keep_their_bounds(name, changes):
    for found in bounded_features(game, name, 200, **changes):
        assert [one for one in TECHNIQUES if found[one]][-1] == found["hardest"]
        assert found["hidden-single"] + found["naked-single"] + found["clues"] in (16, 36, 81)
        assert found["stalls"] <= sum(found[one] for one in TECHNIQUES[2:])


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("hard", "clues<17"),
        ("hard", "hardest=forcing-chain"),
        ("hard", "hardest<x-wing"),
        ("hard", "chain>0"),
        ("hard", "level=expert"),
        ("hard", "empty_lines>6"),
        ("easy", "x-wing>=1"),
        ("easy", "stalls>0"),
        ("medium", "level=easy"),
        ("expert", "forcing-chain=0"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible: it asks for"):
        maker_for("sudoku", filtered_name(name, [wish]))
