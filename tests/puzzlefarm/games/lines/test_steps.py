from random import Random

import pytest

import puzzlefarm
from tests.puzzlefarm.games.lines import plain
from tests.puzzlefarm.games.lines.puzzles import RECIPES


@pytest.mark.parametrize("name", RECIPES)
def test_each_step_takes_a_line_that_can_leave_and_the_last_clears_the_shape(name):
    for seed in range(3):
        record = puzzlefarm.generate("lines", name, seed)
        solved, puzzle = puzzlefarm.solve(record), record.puzzle
        order = [step["moves"][0]["value"] for step in solved.steps]
        assert (solved.solved, plain.clears(puzzle, order)) == (True, True)
        for turn, step in enumerate(solved.steps):
            assert step["position"] == {"order": order[: turn + 1]}
            assert step["moves"][0]["cell"] == puzzle["lines"][order[turn]][-1]


def test_every_line_that_left_too_soon_is_a_mistake():
    record = puzzlefarm.generate("lines", "hard", 1).to_dict()
    count = len(record["puzzle"]["lines"])
    order = Random(1).sample(range(count), count)
    blocked = [
        line for turn, line in enumerate(order) if not plain.can_leave(record["puzzle"], line, order[turn:])
    ]
    verdict = puzzlefarm.check(record | {"position": {"order": order}})
    assert [one.details["line"] for one in verdict.mistakes] == blocked
    assert len(blocked) > 1
