from functools import partial

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from tests.puzzlefarm.games.stars.puzzles import RECIPES, board, check, generated, hint, stripes, walk

BEYOND_ONE_WHAT_IF = (
    "AAAABBBBBCB DAABBBBBBCC EACBFEBBCCG BEFFFBFBFGH EEEFFFFFFGG EEEEEEFFFHG "
    "BEEEIEIIJJG EIHEEHIJJJJ DHHGIIDAJJJ AIHIHKJKIJJ DHHGHKKKJJI"
)


@pytest.mark.parametrize("name", RECIPES)
def test_following_hints_reaches_the_solution(name):
    for sound in generated(name, 25):
        steps = list(walk(partial(hint, sound.puzzle)))
        assert (
            sorted(cell for step in steps for cell in step.details["stars"]) == sound.record.solution["stars"]
        )
        assert all(step.cells for step in steps)
        assert any(step.rule.endswith("group") for step in steps) == bool(sound.record.grade["group"])


def test_a_wrong_star_or_cross_is_a_mistake():
    sound = generated("easy", 25)[0]
    star = sound.solution.stars[0]
    beside = 1, star[1]
    for step, cell in (hint(sound.puzzle, [beside]), beside), (hint(sound.puzzle, [], [star]), star):
        assert (step.rule, step.cells) == ("mistake", [cell])


def test_a_mark_off_the_board_is_bad_input():
    with pytest.raises(BadInput, match="off the board"):
        hint(generated("easy", 25)[0].puzzle, empty=[(0, 6)])


def test_a_board_with_two_solutions_has_no_hint():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        hint(stripes(4))


def test_hints_end_where_guessing_begins():
    puzzle = board(BEYOND_ONE_WHAT_IF, 2)
    assert check(puzzle).problems == ("needs-guessing",)
    with pytest.raises(AnswerIsNo, match="needs-guessing"):
        list(walk(partial(hint, puzzle)))
