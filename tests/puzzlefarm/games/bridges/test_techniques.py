import pytest

from puzzlefarm.games.bridges.grades import TECHNIQUES
from puzzlefarm.games.bridges.hints import deductions
from tests import outside
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.puzzles import check, position, puzzle, redrawn

POSITIONS = {
    "counting": ("3.2 ... 1..", ((0, 0), (0, 2), 2, 2)),
    "crossing": ("2...3 ...2. 2...2 ..... 2..3.", ((2, 0), (2, 4), 0, 0)),
    "isolated-pair": ("2.2 ... 2.2", ((0, 0), (0, 2), 0, 1)),
    "closed-group": ("2.... ..... 4.3.2 ..... 2.1..", ((2, 0), (4, 0), 1, 1)),
    "only-link": ("3.4..3. ....... 2....2. ..3.3.2 ....... ....... ..1.3.2", ((0, 2), (3, 2), 1, 2)),
    "what-if": ("3...2 ..... 3.2.4 ..... 2...2", ((0, 0), (0, 4), 1, 1)),
}
"""For each technique, a puzzle that needs it, and the first span that it narrows, with the new range."""


@pytest.mark.parametrize("name", TECHNIQUES)
def test_each_technique_has_a_position_of_its_own(name):
    rows, narrowed = POSITIONS[name]
    steps = deductions(puzzle(rows), position())
    assert next(step[:4] for step in steps if TECHNIQUES[step.technique] == name) == narrowed
    assert check(puzzle(rows)).grade["hardest"] == name
    assert_sound(steps, list(Board(rows.split()).solutions()))


def assert_sound(steps, solutions):
    assert solutions
    for bridges in solutions:
        counts = {(a, b): count for a, b, count in bridges}
        for step in steps:
            assert step.low <= counts.get((step.a, step.b), 0) <= step.high


def test_no_technique_removes_a_true_possibility_from_an_outside_puzzle():
    for row in outside.rows("bridges-tatham"):
        one = puzzle(row["grid"])
        assert_sound(deductions(one, position()), [check(one).solution.bridges])


def test_no_technique_removes_any_of_several_solutions():
    used = set()
    for seed in range(150):
        one = redrawn("medium" if seed % 8 else "hard", seed)
        solutions = list(Board(one.grid).solutions())
        for given in ((), solutions[0][::5]):
            steps = deductions(one, position(given))
            assert_sound(steps, [bridges for bridges in solutions if set(given) <= set(bridges)])
            used |= {TECHNIQUES[step.technique] for step in steps if len(solutions) > 1}
    assert used == set(TECHNIQUES)
