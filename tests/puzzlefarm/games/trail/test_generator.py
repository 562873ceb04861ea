from collections import Counter

import pytest

from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Rules
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS
from tests.puzzlefarm.games.trail.puzzles import RECIPES, board, check, made, recipe


@pytest.mark.parametrize(("name", "most"), list(zip(RECIPES, (10, 12, 14, 19), strict=True)))
def test_every_seed_gives_a_sound_board_with_few_numbers_and_no_run_of_three(name, most):
    wanted = recipe(name)
    for one in made(name, 200):
        finding = check(one.puzzle, one.solution.path)
        assert not finding.problems
        assert game.off_recipe(wanted, one.puzzle, finding) is None
        assert len(one.puzzle.numbers) <= most
        assert "###" not in "".join(".#"[cell in one.puzzle.numbers] for cell in one.solution.path)


def test_a_thinned_board_has_no_redundant_number():
    for one in made("hard", 30, max_steps=10_000):
        numbers = one.puzzle.numbers
        for at in range(1, len(numbers) - 1):
            assert check(board(7, 7, numbers[:at] + numbers[at + 1 :], one.puzzle.walls)).solutions == 2


def test_every_path_is_about_as_likely_as_another():
    ones = made("easy", 4000, height=3, width=3, max_numbered=100, max_run=9)
    times = Counter(one.solution.path for one in ones)
    assert len(times) == 40
    assert 60 < min(times.values()) <= max(times.values()) < 140


def test_more_walls_than_there_is_room_for_end_with_as_many_as_fit():
    (one,) = made("easy", 1, min_walls=17, max_walls=17)
    assert len(one.puzzle.walls) == 16


def test_walls_are_nearly_always_symmetric():
    def is_symmetric(walls):
        images = (
            {tuple(sorted(motion.of_cell(cell, 8, 8) for cell in wall)) for wall in walls}
            for motion in RECTANGLE_MOTIONS[1:]
        )
        return set(walls) in images

    assert sum(is_symmetric(one.puzzle.walls) for one in made("expert", 100)) > 90


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"min_walls": 3}, "above max_walls"),
        ({"min_walls": 17, "max_walls": 17}, "room for 16"),
        ({"max_numbered": 7}, "two numbers"),
        ({"spacing": 2}, "takes 13 numbers"),
    ],
)
def test_an_impossible_recipe_is_refused(changes, cause):
    assert cause in game.impossible(recipe(**changes), Rules())


def test_a_hopeless_recipe_ends_at_its_last_try():
    (one,) = made("hard", 1, max_numbered=5, max_tries=7)
    assert (one.puzzle, one.rejections) == (None, {"too-many-numbers": 7})


def test_a_board_outside_a_recipe_is_reported_with_the_reason():
    (one,) = made("easy", 1)
    full = board(5, 5, one.solution.path)
    for changes, cause in (
        ({"width": 6}, "not 5×6"),
        ({"min_walls": 1}, "0 walls"),
        ({}, "25 numbers,"),
        ({"max_numbered": 100}, "in a run"),
    ):
        assert cause in game.off_recipe(recipe("easy", **changes), full, check(full))
