import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.sudoku import game
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import check, generated, made, text_of

PLAN = {
    "easy": (36, range(17, 20), "singles"),
    "medium": (36, range(11, 14), "singles"),
    "hard": (81, range(27, 32), "patterns"),
    "expert": (81, range(23, 28), "more"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PLAN)
def test_the_plain_checker_finds_one_solution_and_the_same_tier(name):
    for grid, solution in generated(name, 15):
        assert plain.solutions(grid) == [solution]
        assert plain.tier_needed(grid) == PLAN[name][2]


@pytest.mark.parametrize("name", PLAN)
def test_every_seed_gives_a_fresh_grid_of_its_level_and_clues(name):
    grids = [grid for grid, _ in generated(name, 150)]
    area, clues, _ = PLAN[name]
    assert len(set(grids)) == len(grids)
    assert {(len(grid), check(grid).grade["level"]) for grid in grids} == {(area, name)}
    assert {area - grid.count(".") for grid in grids} == set(clues)


@pytest.mark.parametrize(
    ("size", "needs", "level"), [(4, "singles", "medium"), (9, "pairs", "medium"), (6, "patterns", "hard")]
)
def test_a_recipe_takes_other_sizes_and_tiers(size, needs, level):
    most = {4: 6, 6: 12, 9: 30}[size]
    for seed in range(5):
        grid = text_of(made("easy", seed, size=size, needs=needs, min_clues=0, max_clues=most).puzzle)
        assert (len(grid), plain.tier_needed(grid), check(grid).grade["level"]) == (size**2, needs, level)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"min_clues": 32}, "above max_clues"),
        ({"min_clues": 0, "max_clues": 16}, "at least 17 clues"),
        ({"min_clues": 78, "max_clues": 81}, "at most 77"),
        ({"size": 5}, "4, 6 or 9"),
    ],
)
def test_an_impossible_recipe_is_refused_at_once(changes, cause):
    with pytest.raises(BadInput, match=cause):
        maker_for("sudoku", "hard", changes=changes)


def test_a_hopeless_recipe_ends_with_an_outcome_for_each_try():
    one = made("expert", min_clues=17, max_clues=17, max_tries=20)
    assert (one.puzzle, one.rejections) == (None, {"too-many-clues": 20})


def test_a_grid_is_off_a_recipe_of_another_size_tier_or_number_of_clues():
    puzzle = made("hard").puzzle
    finding = check(text_of(puzzle))

    def fault(name, **changes):
        return game.off_recipe(maker_for("sudoku", name, changes=changes).recipe, puzzle, finding)

    assert fault("hard") is None
    assert fault("easy") == "it is 9×9, not 6×6"
    assert fault("expert") == "it needs patterns, not chains"
    assert fault("hard", min_clues=40, max_clues=41).endswith("clues, not 40 to 41")
