import pytest

from puzzlefarm.kit.features import SolverStep, solve_declarations, solve_values, symmetry_of
from puzzlefarm.kit.motions import SQUARE_MOTIONS


def test_a_solve_is_summed_up_without_its_last_quarter_counting_as_narrow():
    steps = [
        SolverStep(0, 4, 4),
        SolverStep(2, 1, 2),
        SolverStep(0, 3, 3),
        SolverStep(2, 1, 1),
        SolverStep(0, 1, 1),
    ]
    values = solve_values(("a", "b", "c"), steps)
    assert values == {
        "a": 8,
        "b": 0,
        "c": 2,
        "deductions": 10,
        "opening": 4,
        "narrowest": 2,
        "hardest_at": 40,
    }
    assert list(values) == [one.name for one in solve_declarations(dict.fromkeys("abc", "words"))]
    assert solve_values(("a", "b", "c"), []) == dict.fromkeys(values, 0)


@pytest.mark.parametrize(
    ("rows", "symmetry"),
    [
        ("xx.. .... .... ....", "none"),
        ("xx.. x... .... ....", "diagonal"),
        ("x..x .... .... ....", "mirror"),
        ("xx.. .... .... ..xx", "half-turn"),
        (".x.. ...x x... ..x.", "quarter-turn"),
    ],
)
def test_symmetry_is_the_same_for_every_twin(rows, symmetry):
    for motion in SQUARE_MOTIONS:
        moved = motion.of_rows(tuple(rows.split()))
        cells = [(row, column) for row in range(4) for column in range(4) if moved[row][column] == "x"]
        assert symmetry_of(cells, 4, 4) == symmetry
