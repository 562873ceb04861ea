import re

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.grades import TECHNIQUES
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.puzzles import (
    GUESSING,
    POSITIONS,
    RECIPES,
    RING,
    TWO_WAYS,
    check,
    hints_to_the_end,
    made,
    position,
    puzzle,
)


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_hints_lead_to_the_solution_in_any_orientation(name):
    for seed in range(8):
        twin = list(game.twins(made(name, seed).puzzle))[seed]
        *steps, last = hints_to_the_end(twin)
        rules = {step.rule for step in steps}
        assert last.rule == "solved"
        assert rules <= set(TECHNIQUES)
        assert ("what-if" in rules) == (name in ("hard", "expert"))
        assert (rules <= {"counting", "crossing"}) == (name == "easy")
        assert all(set(step.cells) <= set(twin.islands) for step in steps)


def test_a_hint_tells_what_was_ruled_out_on_the_way():
    hint = game.hint(puzzle(RING), position())
    assert hint.rule == "isolated-pair"
    assert hint.text == (
        "Two bridges between the 2 at row 1 column 1 and the 2 at row 3 column 1 would cut that pair off "
        "from the other islands. The 2 at row 1 column 1 can send only one bridge elsewhere, so it has at "
        "least one bridge to the 2 at row 1 column 3."
    )
    assert hint.details == {"bridge": [[0, 0], [0, 2], 1], "limits": [[[0, 0], [2, 0], 1]]}


def test_a_hint_does_not_repeat_a_limit_that_the_position_holds():
    hint = game.hint(puzzle(RING), position(limits=[[[0, 0], [0, 2], 1]]))
    assert (hint.rule, hint.details["limits"]) == ("counting", [])


def test_a_hint_tells_a_what_if_in_full():
    hint = next(one for one in hints_to_the_end(puzzle(POSITIONS["what-if"])) if one.rule == "what-if")
    assert re.search(r"Suppose .*\. .*, so it has .*\. But then .*\. That leaves ", hint.text)


@pytest.mark.parametrize(
    ("rows", "bridge", "words"),
    [(RING, [[0, 0], [0, 2], 2], "one bridge too many"), ("1.2.1", [[0, 0], [0, 4], 1], "no bridge")],
)
def test_a_wrong_bridge_is_a_mistake(rows, bridge, words):
    hint = game.hint(puzzle(rows), position([bridge]))
    assert (hint.rule, hint.to_dict()["cells"]) == ("mistake", bridge[:2])
    assert words in hint.text


@pytest.mark.parametrize("end", [[0, 3], [-1, 0], [0, 1], [2, 2], [0, 0]])
def test_a_bridge_that_is_not_between_two_islands_in_line_is_bad_input(end):
    with pytest.raises(BadInput):
        game.hint(puzzle(RING), position([[[0, 0], end, 1]]))


@pytest.mark.parametrize(("rows", "problem"), [(TWO_WAYS, "many-solutions"), ("1.2", "no-solution")])
def test_a_puzzle_without_one_solution_has_no_hint(rows, problem):
    with pytest.raises(AnswerIsNo, match=problem):
        game.hint(puzzle(rows), position())


@pytest.mark.slow
def test_a_puzzle_that_needs_guessing_has_a_bridge_revealed():
    one = puzzle(GUESSING)
    assert len(list(Board(one.grid).solutions())) == 1
    assert check(one).problems == ("needs-guessing",)
    rules = [hint.rule for hint in hints_to_the_end(one)]
    assert "reveal" in rules
    assert rules[-1] == "solved"
