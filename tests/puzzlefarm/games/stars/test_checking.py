from random import Random

import pytest

from puzzlefarm.games.stars import checking, game
from puzzlefarm.games.stars.regions import disconnected_regions
from tests import outside
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.puzzles import (
    RECIPES,
    board,
    check,
    damaged,
    generated,
    short_of_rows,
    stripes,
)


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_agrees_on_damaged_boards(name):
    random, counts = Random(1), set()
    for sound in generated(name, 12 if name == "expert" else 25):
        puzzle = damaged(sound.puzzle, random)
        finding, expected = check(puzzle, most=5000), list(plain.solutions(puzzle.regions))
        assert finding.solutions == len(expected)
        assert len({one.stars for one in (finding.solution, finding.rival) if one} & set(expected)) == min(
            2, len(expected)
        )
        if len(expected) == 1:
            assert (finding.grade is not None) == plain.finishes(puzzle.regions, with_groups=True)
        is_right = sound.solution.stars in expected
        assert ("wrong-solution" in check(puzzle, sound.solution.stars).problems) == (
            bool(expected) and not is_right
        )
        counts.add(min(2, len(expected)))
    assert len(counts) > 1


def test_community_boards_are_counted_right():
    for row in outside.rows("stars-community"):
        puzzle = board(row["regions"])
        assert check(puzzle, most=5000).solutions == min(5000, row["solutions"]), row["id"]
        assert (not disconnected_regions(puzzle.regions)) == row["connected"]


@pytest.mark.parametrize(("side", "count"), [(1, 1), (2, 0), (3, 0), (4, 2), (6, 90), (9, 47_622)])
def test_stripes_allow_every_placing_that_does_not_touch(side, count):
    assert check(stripes(side), most=100_000).solutions == count


def test_hopeless_and_loose_boards_are_answered_in_few_steps(monkeypatch):
    monkeypatch.setattr(checking, "CHECK_STEPS", 2_000)
    assert check(short_of_rows()).problems == ("no-solution",)
    assert check(stripes(16)).problems == ("many-solutions",)
    cut_short = check(stripes(16), most=2_000)
    assert "step-limit" in cut_short.problems
    assert cut_short.solutions is None


@pytest.mark.parametrize("stars", [[], [(0, 0), (1, 1), (2, 2), (3, 3)], [(0, 1), (1, 3), (2, 0), (3, -2)]])
def test_a_wrong_claim_is_named(stars):
    assert "wrong-solution" in check(stripes(4), stars).problems


@pytest.mark.parametrize("name", RECIPES)
def test_twins_share_their_grade_and_key(name):
    for sound in generated(name, 25):
        for twin in game.twins(sound.puzzle):
            finding = check(twin)
            assert finding.grade == sound.record.grade
            assert game.duplicate_key(twin, finding.solution) == game.duplicate_key(
                sound.puzzle, sound.solution
            )
    assert len({game.duplicate_key(one.puzzle, one.solution) for one in generated(name, 25)}) == 25
