from itertools import pairwise

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Position
from puzzlefarm.steps import Move, Phrase, Step
from tests.puzzlefarm.games.trail.plain_steps import after, follows, link
from tests.puzzlefarm.games.trail.puzzles import RECIPES, SNAKE, SNAKE_PATH, TWO_WAYS, hint, made


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_hints_lead_from_the_start_to_the_solution(name):
    for one in made(name, 5):
        path = ()
        for _ in one.solution.path:
            given = hint(one.puzzle, path)
            assert given.rule in ("start", "only-way", "next-step")
            assert given.details["index"] == len(path)
            path += tuple(given.cells)
        assert path == one.solution.path
        assert hint(one.puzzle, path).rule == "solved"


def read_step(step):
    values = dict(step["values"])
    if outcome := values.get("outcome"):
        values["outcome"] = Phrase(**outcome)
    moves = [Move(one["kind"], tuple(one["cell"]), one["value"], tuple(one["to"])) for one in step["moves"]]
    cells, chain = list(map(tuple, step["cells"])), list(map(read_step, step.get("chain", ())))
    return Step(step["rule"], Phrase(step["message"], values), cells, moves, chain)


@pytest.mark.parametrize("name", RECIPES)
def test_the_steps_of_a_hint_lead_from_the_drawn_path_to_its_next_link(name):
    for one in made(name, 2):
        path = one.solution.path
        for index in range(1, len(path), 5):
            given, known = (
                hint(one.puzzle, path[:index]),
                ({link(*two) for two in pairwise(path[:index])}, set()),
            )
            for step in map(read_step, given.details["steps"]):
                assert follows(one.puzzle, step, *known), step
                known = after(step, *known)
            assert link(path[index - 1], path[index]) in known[0]
            assert given.text.endswith(given.details["steps"][-1]["text"])


def test_a_hint_carries_the_path_on_along_a_link_that_is_laid_already():
    given = game.hint(SNAKE, Position(path=SNAKE_PATH[:2], links=(SNAKE_PATH[1:3],)))
    assert (given.cells, given.details) == ([SNAKE_PATH[2]], {"index": 2, "steps": []})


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
    with pytest.raises(BadInput, match="off the board"):
        game.hint(SNAKE, Position(ruled_out=(((0, 2), (0, 3)),)))
    with pytest.raises(ValueError, match="does not join neighbours"):
        Position(links=(((0, 0), (1, 1)),))
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        hint(TWO_WAYS)
