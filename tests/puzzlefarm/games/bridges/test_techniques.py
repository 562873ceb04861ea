import pytest

from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.deductions import tiers_of
from puzzlefarm.games.bridges.grades import TECHNIQUES
from puzzlefarm.games.bridges.spans import known_in
from puzzlefarm.games.bridges.what_ifs import WhatIfs
from puzzlefarm.kit.proofs import steps_to_progress
from tests import outside
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.puzzles import POSITIONS, check, position, puzzle, redrawn


@pytest.mark.parametrize("name", TECHNIQUES)
def test_each_technique_has_a_position_of_its_own(name):
    one = puzzle(POSITIONS[name])
    assert check(one).grade["hardest"] == name
    assert max((step.rule for step in game.steps(one, position())), key=TECHNIQUES.index) == name


def rules_used_soundly(one, given, solutions):
    """Deduce all that can be. No step, and no supposition that the kernel refutes, may lose a solution."""
    counts = [{(a, b): count for a, b, count in bridges} for bridges in solutions]
    known, what_ifs, used = known_in(one, position(given)), WhatIfs(one), set()
    tiers = tiers_of(known.layout)

    def holds(move):
        counted = [each.get((move.cell, move.to), 0) for each in counts]
        return [count >= move.value if move.kind == "link" else count <= move.value for count in counted]

    assert counts
    while steps := steps_to_progress(known, tiers, what_ifs.shortest):
        assert not any(any(holds(move)) for move in what_ifs.failing(known))
        for step in steps:
            assert all(holds(*step.moves))
            known = known.after(step.moves)
            used.add(step.rule)
    return used


@pytest.mark.slow
def test_no_technique_removes_a_true_possibility_from_an_outside_puzzle():
    for row in list(outside.rows("bridges-tatham"))[::6]:
        one = puzzle(row["grid"])
        assert rules_used_soundly(one, (), [check(one).solution.bridges])


@pytest.mark.slow
def test_no_technique_removes_any_of_several_solutions():
    used = set()
    for seed in range(60):
        one = redrawn("medium" if seed % 8 else "hard", seed)
        solutions = list(Board(one.grid).solutions())
        for given in ((), solutions[0][::5]) if len(solutions) > 1 else ():
            used |= rules_used_soundly(one, given, [each for each in solutions if set(given) <= set(each)])
    assert used == set(TECHNIQUES)
