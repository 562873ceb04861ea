import pytest

from puzzlefarm.games.lines import game
from tests.puzzlefarm.games.lines.puzzles import check, made, puzzle


def key(one):
    return game.duplicate_key(one, None)


@pytest.mark.parametrize(("width", "motions"), [(12, 8), (15, 4)])
def test_twins_and_relistings_have_one_key_and_one_grade(width, motions):
    for seed in range(8):
        one = made("medium", seed, width=width).puzzle
        twins = set(game.twins(one))
        assert (len(twins), one in twins) == (motions, True)
        for twin in (*twins, one.model_copy(update={"lines": one.lines[::-1]})):
            assert (key(twin), check(twin).grade) == (key(one), check(one).grade)


def test_a_reversed_line_a_cut_or_another_shape_makes_another_puzzle():
    line = [[0, 0], [0, 1], [0, 2], [1, 2]]
    others = [("... ...", line), ("... ...", line[::-1]), ("... ...", line[:2], line[2:]), ("... #..", line)]
    assert len({key(puzzle(*other)) for other in others}) == len(others)
