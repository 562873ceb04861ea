import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from tests.puzzlefarm.games.lines import plain
from tests.puzzlefarm.games.lines.puzzles import (
    ACROSS_A_HOLE,
    FACE_TO_FACE,
    RECIPES,
    hint,
    hints_to_the_end,
    made,
)


@pytest.mark.parametrize("name", RECIPES)
def test_following_hints_clears_the_shape(name):
    for seed in range(5):
        one = made(name, seed).puzzle
        *steps, last = hints_to_the_end(one)
        assert plain.clears(one.to_dict(), [step.details["line"] for step in steps])
        assert last.rule == "solved"


def test_a_hint_names_the_line_and_what_it_frees():
    step = hint(ACROSS_A_HOLE)
    assert (step.rule, step.cells, step.details) == ("clear-run", ((0, 3), (1, 3)), {"line": 1, "run": []})
    assert "points down from row 2 column 4" in step.text
    assert "frees 2 more" in step.text


def test_a_line_taken_too_soon_is_a_mistake():
    step = hint(ACROSS_A_HOLE, 0, 1)
    assert (step.rule, step.cells[-1], step.details) == ("mistake", (0, 3), {"line": 0, "blocker": 1})


@pytest.mark.parametrize("order", [(3,), (-1,), (1, 1)])
def test_a_position_names_each_line_at_most_once(order):
    with pytest.raises(BadInput, match="names line"):
        hint(ACROSS_A_HOLE, *order)


def test_a_shape_that_cannot_be_cleared_has_no_hint():
    with pytest.raises(AnswerIsNo, match="no-solution"):
        hint(FACE_TO_FACE)
