import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.games.bridges import game
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.puzzles import RECIPES, RULES, check, made, puzzle, recipe

WHAT_IFS = {"easy": range(1), "medium": range(1), "hard": range(1, 3), "expert": range(3, 1000)}


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_agrees_on_the_solution_and_the_level(name):
    for seed in range(12):
        one = made(name, seed)
        board = Board(one.puzzle.grid)
        assert list(board.solutions()) == [one.solution.bridges]
        assert board.tier() == (name if name in ("easy", "medium") else "beyond")
        assert check(one.puzzle).grade["what_ifs"] in WHAT_IFS[name]


@pytest.mark.parametrize("name", RECIPES)
def test_the_generator_judges_a_puzzle_as_a_check_from_scratch_does(name):
    for seed in range(50):
        one = made(name, seed)
        finding = check(one.puzzle)
        assert (finding.solutions, finding.solution, finding.grade) == (1, one.solution, one.known)


@pytest.mark.parametrize("name", RECIPES)
def test_islands_cover_the_board_reach_its_edges_and_keep_apart(name):
    for seed in range(30):
        one = made(name, seed).puzzle
        islands, last = one.islands, one.height - 1
        assert 100 * len(islands) >= 18 * one.height * one.width
        assert all({0, last} <= set(lines) for lines in zip(*islands, strict=True))
        assert not any((r + 1, c) in islands or (r, c + 1) in islands for r, c in islands)


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize(("height", "width"), [(7, 16), (25, 25)])
def test_recipes_take_other_sizes(name, height, width):
    one = made(name, height=height, width=width)
    finding = check(one.puzzle, one.solution)
    assert not finding.problems
    assert game.off_recipe(recipe(name, height=height, width=width), one.puzzle, finding) is None


def test_a_level_out_of_reach_gives_the_closest_puzzle_and_counts_each_try_once():
    changes = {"height": 3, "width": 3, "max_cover": 50, "max_tries": 20}
    output = maker_for("bridges", "expert", None, changes).make(0)
    assert output.sound is None
    assert output.off_level.grade["level"] == "medium"
    assert (output.rejections["off-level"], sum(output.rejections.values())) == (1, 20)


def test_a_cover_out_of_reach_ends_at_the_last_try():
    one = made(min_cover=48, max_cover=50, max_tries=30)
    assert (one.puzzle, one.rejections) == (None, {"no-room": 30})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"min_cover": 30, "max_cover": 20}, "above max_cover"),
        ({"height": 3, "width": 3}, "3 islands or more"),
        ({"min_cover": 60, "max_cover": 70}, "share a side"),
    ],
)
def test_an_impossible_recipe_is_refused_at_once(changes, cause):
    assert cause in game.impossible(recipe(**changes), RULES)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1.1", "1×3"),
        ("2..2 .... .... 2..2", "medium, not easy"),
        ("2..2 .... .... ....", "2 islands"),
        ("2..1 .... 1... ....", "edges"),
        ("2..1 .... 2... 1...", "share a side"),
        ("2.21 .... .... 1...", "share a side"),
    ],
)
def test_a_puzzle_outside_its_recipe_is_told_why(rows, cause):
    for twin in game.twins(puzzle(rows)):
        assert cause in game.off_recipe(recipe(height=4, width=4), twin, check(twin))
