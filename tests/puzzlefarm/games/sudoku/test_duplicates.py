from random import Random

import pytest

from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.model import Puzzle
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS
from tests.puzzlefarm.games.sudoku.puzzles import RECIPES, check, generated, rows, text_of


def key(grid):
    return game.duplicate_key(Puzzle(grid=rows(grid)), None)


@pytest.mark.parametrize("name", RECIPES)
def test_a_moved_and_renamed_grid_has_the_same_key_and_grade(name):
    random, keys = Random(3), set()
    for grid, solution in generated(name, 20):
        digits, grade = sorted(set(solution)), check(grid).grade
        for motion in SQUARE_MOTIONS if len(grid) == 81 else RECTANGLE_MOTIONS:
            names = str.maketrans(dict(zip(digits, random.sample(digits, len(digits)), strict=True)))
            twin, solved = ("".join(motion.of_rows(rows(text))).translate(names) for text in (grid, solution))
            finding = check(twin)
            assert (key(twin), finding.grade, text_of(finding.solution)) == (key(grid), grade, solved)
        keys.add(key(grid))
    assert len(keys) == 20


def test_only_motions_that_keep_the_boxes_make_twins():
    for name, count in ("easy", 4), ("hard", 8):
        [(grid, _)] = generated(name, 1)
        twins = {text_of(twin) for twin in game.twins(Puzzle(grid=rows(grid)))}
        assert len(twins) == count
        assert (key("".join(SQUARE_MOTIONS[4].of_rows(rows(grid)))) == key(grid)) == (count == 8)
