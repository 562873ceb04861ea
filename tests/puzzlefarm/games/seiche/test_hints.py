from collections import Counter

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Position
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import made, pond

CROSSING = pond(1, (3, 2, 1), (3, 4, 1))


def assert_reason_holds(hint, shown, position):
    rings, caught, [cell] = plain.rings(shown), set(position.fish), hint.cells
    waiting = [ring for ring in rings if not ring & caught]
    still_open = plain.open_tiles(shown).difference(position.empty, *(r for r in rings if r & caught))
    left = shown["fish"] - len(caught)
    if hint.rule == "one-tile-left":
        assert rings[shown["ripples"].index(hint.details["ripple"])] & still_open == {cell}
    elif hint.rule == "last-fish":
        assert (left, still_open.intersection(*waiting)) == (1, {cell})
    elif hint.rule == "counting":
        assert len(still_open) == left
    else:
        assert plain.follow_plain_rules(rings, shown["fish"], still_open, caught)[1] == caught


@pytest.mark.slow
def test_hints_play_a_pond_to_its_end_each_for_a_true_reason():
    reasons = Counter()
    for number, one in enumerate(
        [*made(seeds=90), *made("two-fish", 30), *made(seeds=9, width=11, height=11)]
    ):
        shown = one.puzzle.to_dict()
        misses = sorted(plain.water(shown) - set(one.solution.fish))
        position = Position(empty=tuple([[], misses[::3], misses][number % 3]))
        for _ in one.solution.fish:
            hint = game.hint(one.puzzle, position)
            assert hint.cells[0] in set(one.solution.fish) - set(position.fish)
            assert not {tuple(cell) for cell in hint.details.get("ruled_out", [])} & set(one.solution.fish)
            assert_reason_holds(hint, shown, position)
            reasons[hint.rule] += 1
            position = Position(fish=(*position.fish, *hint.cells), empty=position.empty)
        assert game.hint(one.puzzle, position).rule == "solved"
    assert set(reasons) == {"one-tile-left", "last-fish", "counting", "what-if"}


def test_the_first_teaching_pond_is_hinted_by_its_own_rule():
    assert {game.hint(one.puzzle, Position()).rule for one in made("teach-1", 30)} == {"last-fish"}


@pytest.mark.parametrize(
    ("position", "cell"), [(Position(fish=((2, 2),)), (2, 2)), (Position(empty=((0, 0), (3, 3))), (3, 3))]
)
def test_a_wrong_mark_is_pointed_out(position, cell):
    hint = game.hint(CROSSING, position)
    assert (hint.rule, list(hint.cells)) == ("mistake", [cell])


@pytest.mark.parametrize("position", [Position(fish=((7, 0),)), Position(empty=((0, -1),))])
def test_a_cell_off_the_board_is_bad_input(position):
    with pytest.raises(BadInput, match="off the board"):
        game.hint(CROSSING, position)


@pytest.mark.parametrize(("fish", "problem"), [(1, "many-solutions"), (2, "no-solution")])
def test_a_pond_that_is_not_fair_has_no_hint(fish, problem):
    with pytest.raises(AnswerIsNo, match=problem):
        game.hint(pond(fish, (3, 3, 1)), Position())
