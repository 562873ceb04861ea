from random import Random

import pytest

from puzzlefarm.games.stars import checking, game
from puzzlefarm.games.stars.grades import LINE_GROUP, TECHNIQUES
from puzzlefarm.games.stars.regions import disconnected_regions
from tests import outside
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.puzzles import (
    RECIPES,
    TWO_STAR_RECIPES,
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
            needs_groups_at_most = TECHNIQUES.index(finding.grade["hardest"]) <= LINE_GROUP
            assert needs_groups_at_most == plain.finishes(puzzle.regions, with_groups=True)
        is_right = sound.solution.stars in expected
        assert ("wrong-solution" in check(puzzle, sound.solution.stars).problems) == (
            bool(expected) and not is_right
        )
        counts.add(min(2, len(expected)))
    assert len(counts) > 1


def test_community_boards_are_counted_right_and_sound_if_they_have_one_solution():
    for row in outside.rows("stars-community"):
        puzzle = board(row["regions"])
        finding = check(puzzle, most=5000)
        assert finding.solutions == min(5000, row["solutions"]), row["id"]
        assert (not finding.problems) == (row["solutions"] == 1), row["id"]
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


@pytest.mark.parametrize("name", RECIPES + TWO_STAR_RECIPES)
def test_twins_share_their_grade_and_key(name):
    sounds = generated(name, 25 if name in RECIPES else 6)
    for sound in sounds:
        for twin in game.twins(sound.puzzle):
            finding = check(twin)
            assert finding.grade == sound.record.grade
            assert game.duplicate_key(twin, finding.solution) == game.duplicate_key(
                sound.puzzle, sound.solution
            )
    assert len({game.duplicate_key(one.puzzle, one.solution) for one in sounds}) == len(sounds)


@pytest.mark.slow
def test_the_plain_checker_agrees_on_damaged_boards_with_two_stars():
    random, counts = Random(1), set()
    for sound in generated("two-hard", 30, size=9):
        puzzle = damaged(sound.puzzle, random)
        finding, expected = check(puzzle, most=5000), list(plain.solutions(puzzle.regions, 2))
        assert finding.solutions == len(expected)
        assert {one.stars for one in (finding.solution, finding.rival) if one} <= set(expected)
        is_wrong = bool(expected) and sound.solution.stars not in expected
        assert ("wrong-solution" in check(puzzle, sound.solution.stars).problems) == is_wrong
        counts.add(min(2, len(expected)))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("side", "stars", "count"), [(7, 2, 0), (8, 2, 2), (9, 2, 664), (11, 3, 0), (12, 3, 2), (16, 4, 2)]
)
def test_stripes_allow_every_placing_of_several_stars_that_does_not_touch(side, stars, count):
    assert check(stripes(side, stars), most=1000).solutions == count


def test_a_count_of_several_stars_ends_at_its_limit(monkeypatch):
    monkeypatch.setattr(checking, "GENERAL_CHECK_STEPS", 2_000)
    assert "step-limit" in check(stripes(16, 2), most=2_000).problems


@pytest.mark.parametrize(("name", "stars"), [("two-medium", 2), ("three", 3)])
def test_a_board_that_is_meant_for_more_stars_says_how_to_ask_for_them(name, stars):
    finding = check(board(generated(name, 1)[0].puzzle.regions))
    assert finding.problems == ("many-solutions",)
    assert f'the line "{stars} stars"' in finding.message
    assert f'"stars": {stars}' in finding.message


def test_more_stars_are_not_suggested_where_they_do_not_help():
    assert check(stripes(10)).message == "More than one solution fits."


def test_the_number_of_stars_is_part_of_the_duplicate_key():
    assert game.duplicate_key(stripes(8), None) != game.duplicate_key(stripes(8, 2), None)


@pytest.mark.parametrize("size", [4, 9, 16])
def test_the_regions_in_several_pieces_are_found(size):
    random = Random(size)
    for sound in generated("hard", 3, size=size) * 10:
        rows = damaged(sound.puzzle, random, 2).regions
        broken = [min(one) for one in plain.units(rows)[2] if not plain.is_connected(one)]
        assert disconnected_regions(rows) == sorted(rows[row][column] for row, column in broken)
