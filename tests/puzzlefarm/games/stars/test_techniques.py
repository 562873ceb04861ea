from functools import partial
from random import Random

import pytest

from puzzlefarm.games.stars.hints import deduction
from puzzlefarm.games.stars.model import Position
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.puzzles import board, damaged, generated, walk

POSITIONS = {
    "last-square": ("BABBB BBBCC DDDCC DDEEE DDEEE", [[0, 1]], "Row 1 column 2 is a region by itself."),
    "confined-region": ("AAABB CCBBB CCDDD CEEDD EEEDD", [[0, 3], [0, 4]], "all lie in row 1, so"),
    "confined-line": ("AAAAA ABBCC BBBCC DDEEC DDEEE", [[1, 0]], "left in row 1 all lie in the region"),
    "blocking-square": ("AABBB ACCBB DCCBB DDEEE DDEEE", [[1, 1]], "A star at row 2 column 2 would"),
    "region-group": (
        "AAACBBBB AAACBBBB CCCCDDDD CCCCDDDD EEEEDFFF EEEEFFFF GGEEFFHH GGGGHHHH",
        [[0, 3], [1, 3]],
        "all lie in rows 1 and 2",
    ),
    "line-group": (
        "AAAABBBB AAAABBBB ACCDDEEB CCCDDEEE CCCDDEEE FCCGDEHH FFFGGGHH FFFGGGHH",
        [[2, 0], [2, 7]],
        "The squares left in rows 1 and 2",
    ),
}


def step_from(puzzle, stars=(), empty=()):
    return deduction(puzzle, Position(stars=tuple(stars), empty=tuple(empty)))


@pytest.mark.parametrize("technique", POSITIONS)
def test_each_technique_finds_its_position(technique):
    rows, decided, words = POSITIONS[technique]
    step = step_from(board(rows))
    assert (step.rule, step.details["stars"] + step.details["empty"]) == (technique, decided)
    assert words in step.text


@pytest.mark.slow
def test_no_technique_removes_a_true_possibility():
    random, used = Random(2), set()
    for sound in generated("expert", 150, size=7):
        puzzle = damaged(sound.puzzle, random, 2)
        solutions = [set(one) for one in plain.solutions(puzzle.regions)]
        if len(solutions) > 1:
            for step in walk(partial(step_from, puzzle)):
                used.add(step.rule)
                assert all(tuple(cell) in one for cell in step.details["stars"] for one in solutions)
                assert not any(tuple(cell) in one for cell in step.details["empty"] for one in solutions)
    assert used >= set(POSITIONS)
