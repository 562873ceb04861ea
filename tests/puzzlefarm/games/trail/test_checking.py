from itertools import combinations, islice
from random import Random

import pytest

from puzzlefarm.games.trail import checking, game
from puzzlefarm.games.trail.constants import FIRST_RESTART
from puzzlefarm.kit.cells import all_cells
from tests.puzzlefarm.games.trail import plain
from tests.puzzlefarm.games.trail.puzzles import RECIPES, SNAKE, SNAKE_PATH, TWO_WAYS, board, check, made


def agreed_count(puzzle, most):
    paths = list(islice(plain.solutions(puzzle.height, puzzle.width, puzzle.numbers, puzzle.walls), most))
    finding = check(puzzle, most=most)
    assert finding.solutions == len(paths)
    if len(paths) < most:
        assert {one.path for one in (finding.solution, finding.rival) if one} <= set(paths)
    return len(paths)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seeds"), list(zip(RECIPES, (40, 20, 4, 2), strict=True)))
def test_the_plain_checker_agrees_on_generated_and_damaged_boards(name, seeds):
    random, counts = Random(1), set()
    for one in made(name, seeds):
        height, width, numbers, walls = dict(one.puzzle).values()
        assert agreed_count(one.puzzle, 2) == 1
        at = random.randrange(1, len(numbers) - 1)
        fewer = numbers[:at] + numbers[at + 1 :]
        for damaged in ((fewer, walls), ((*fewer, numbers[at]), walls), (numbers, walls[1:])):
            counts.add(agreed_count(board(height, width, *damaged), 2))
    assert {0, 2} <= counts


def test_whole_counts_agree_with_the_plain_checker_on_random_boards():
    random, counts = Random(2), set()
    for _ in range(400):
        height, width = random.randint(2, 5), random.randint(2, 5)
        numbers = random.sample(all_cells(height, width), random.randint(2, 4))
        row, column = random.randrange(height), random.randrange(width - 1)
        counts.add(agreed_count(board(height, width, numbers, [((row, column), (row, column + 1))]), 5000))
    assert len(counts) > 15


def test_the_counts_between_all_pairs_of_ends_add_up_to_the_paths_of_the_grid():
    pairs = combinations(all_cells(5, 5), 2)
    assert sum(check(board(5, 5, ends), most=5000).solutions for ends in pairs) == 4324


def test_a_count_that_needs_restarts_finds_no_path_twice(monkeypatch):
    puzzles = [one.puzzle for one in made("expert", 10, height=11, width=11, max_steps=2000)]
    assert all(check(puzzle).solutions == 1 for puzzle in puzzles)
    monkeypatch.setattr(checking, "CHECK_STEPS", FIRST_RESTART)
    assert any(check(puzzle).problems == ("step-limit",) for puzzle in puzzles)


def test_almost_empty_boards_are_answered():
    assert check(board(16, 16, [(3, 3), (8, 9)])).problems == ("many-solutions",)
    assert check(board(16, 16, [(3, 3), (8, 8)])).problems == ("no-solution",)


def test_a_claim_is_judged_by_the_rules():
    assert check(SNAKE, SNAKE_PATH).problems == ()
    assert check(SNAKE, SNAKE_PATH[::-1]).problems == ("wrong-solution",)
    finding = check(TWO_WAYS, SNAKE_PATH)
    assert finding.problems == ("many-solutions",)
    assert finding.solution.path == SNAKE_PATH != finding.rival.path
    for wrong in ((), SNAKE_PATH[:-1], (*SNAKE_PATH[:3], (0, 3), *SNAKE_PATH[4:])):
        assert "wrong-solution" in check(TWO_WAYS, wrong).problems


@pytest.mark.parametrize(("height", "width", "count"), [(8, 8, 16), (5, 9, 8)])
def test_twins_share_a_grade_and_a_key_that_no_other_board_has(height, width, count):
    keys = set()
    for one in made("expert", 15, height=height, width=width):
        twins = set(game.twins(one.puzzle))
        assert len(twins) == count
        assert board(height, width, one.puzzle.numbers[::-1], one.puzzle.walls) in twins
        for twin in twins:
            finding = check(twin)
            assert finding.grade == check(one.puzzle).grade
            assert tuple(cell for cell in finding.solution.path if cell in twin.numbers) == twin.numbers
            keys.add(game.duplicate_key(twin, finding.solution))
    assert len(keys) == 15
