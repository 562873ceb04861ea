"""A symmetric Sudoku is a function of its recipe and seed too, though no built-in recipe asks for one."""

import pytest

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.signatures import digest_of

DIGESTS = {
    "easy+symmetry=half-turn": "8b40d727d03ca335",
    "medium+symmetry=half-turn": "cae4787f6e37fb77",
    "hard+symmetry=half-turn": "9740b68ab276d5d3",
    "expert+symmetry=half-turn": "0af6f684d35ebf82",
    "medium+symmetry=quarter-turn": "e524a2a2e8bb2282",
    "hard+symmetry=quarter-turn": "3a2904170c7a966b",
    "expert+symmetry=quarter-turn": "7bad9ea49fdde3be",
    "easy+symmetry=mirror": "4e45d309fd69c527",
    "medium+symmetry=mirror": "2fd7e81aae4935f5",
    "hard+symmetry=mirror": "3af2891f2604c085",
    "expert+symmetry=mirror": "000cc078116917c6",
    "easy+symmetry=diagonal": "648c253a30e594f5",
    "medium+symmetry=diagonal": "9302fbba3c33996a",
    "hard+symmetry=diagonal": "abfcaa6b68e74d2c",
    "expert+symmetry=diagonal": "9ddf4883c88e595f",
}
"""For each recipe, a hash of ten seeds' puzzles and outcomes."""


@pytest.mark.parametrize("recipe", DIGESTS)
def test_a_symmetric_recipe_makes_what_it_always_has(recipe):
    maker = maker_for("sudoku", recipe)
    assert digest_of(maker.make(seed).comparable for seed in range(10)) == DIGESTS[recipe]
