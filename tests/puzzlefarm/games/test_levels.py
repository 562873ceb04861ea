from itertools import pairwise

import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.kit.levels import LEVELS

FEWEST_SCORES = {"bridges": 31, "lines": 61, "ships": 101, "stars": 101, "sudoku": 24, "trail": 37}
"""For each game that grades by the four levels: how many scores 200 seeds of a recipe must give."""


@pytest.mark.slow
@pytest.mark.parametrize("game", FEWEST_SCORES)
def test_every_seed_is_on_level_and_scores_are_varied_and_rise_with_the_level(game):
    scores = []
    for level in LEVELS:
        grades = [output.sound.record.grade for output in map(maker_for(game, level).make, range(200))]
        assert {grade["level"] for grade in grades} == {level}
        scores.append({grade["score"] for grade in grades})
    assert min(map(len, scores)) >= FEWEST_SCORES[game]
    assert all(max(easier) < min(harder) for easier, harder in pairwise(scores))
