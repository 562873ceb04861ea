import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from tests.puzzlefarm.games.trail.puzzles import RECIPES, SNAKE, SNAKE_PATH, TWO_WAYS, hint, made


@pytest.mark.parametrize("name", RECIPES)
def test_hints_lead_from_the_start_to_the_solution(name):
    for one in made(name, 5):
        path = ()
        for _ in one.solution.path:
            path += tuple(hint(one.puzzle, path).cells)
        assert path == one.solution.path
        assert hint(one.puzzle, path).rule == "solved"


def test_a_step_is_explained_in_words():
    assert [hint(SNAKE, SNAKE_PATH[:count]).rule for count in (0, 2, 3)] == ["start", "next-step", "only-way"]
    assert hint(SNAKE, SNAKE_PATH[:3]).text.startswith("Go down, to row 2, column 3.")


@pytest.mark.parametrize(
    ("right", "cell", "cause"),
    [
        (0, (1, 1), "starts on 1"),
        (2, (1, 1), "cannot be finished"),
        (2, (2, 0), "not beside"),
        (4, (2, 2), "2 comes before 3"),
        (5, (2, 1), "a wall"),
        (9, (2, 1), "has been there"),
    ],
)
def test_the_first_wrong_step_is_named(right, cell, cause):
    step = hint(SNAKE, [*SNAKE_PATH[:right], cell, (0, 0)])
    assert (step.rule, step.cells, step.details) == ("mistake", [cell], {"index": right})
    assert cause in step.text


def test_there_is_no_hint_off_the_board_or_without_one_solution():
    with pytest.raises(BadInput, match="off the board"):
        hint(SNAKE, [(0, 3)])
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        hint(TWO_WAYS)
