from random import Random

import pytest

from puzzlefarm.games.bridges import checking, game
from tests import outside
from tests.puzzlefarm.games.bridges.extremes import FULLEST, HALF_FULL
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.puzzles import (
    RECIPES,
    RING,
    RING_BRIDGES,
    TWO_WAYS,
    check,
    made,
    puzzle,
    redrawn,
    solution,
)


def test_every_outside_puzzle_has_one_solution_and_a_grade():
    for row in outside.rows("bridges-tatham"):
        finding = check(puzzle(row["grid"]), most=5000)
        assert (finding.problems, finding.solutions) == ((), 1)
        assert Board(row["grid"]).is_solution(finding.solution.bridges)


def test_counts_agree_with_the_plain_checker():
    counts = set()
    for seed in range(75):
        one = redrawn(RECIPES[seed % 3], seed)
        every, finding = set(Board(one.grid).solutions()), check(one, most=5000)
        counts.add(len(every))
        assert finding.solutions == len(every)
        assert finding.solution.bridges in every
        if len(every) > 1:
            assert finding.rival.bridges in every - {finding.solution.bridges}
    assert counts > {1, 2, 3, 4}


def test_counts_agree_on_small_random_grids_whose_islands_may_share_a_side():
    chance, counts = Random(1), set()
    for _ in range(1500):
        width = chance.randint(1, 4)
        rows = ["".join(chance.choices("...122334", k=width)) for _ in range(chance.randint(1, 3))]
        if "".join(rows).strip("."):
            counts.add(count := len(list(Board(rows).solutions())))
            assert check(puzzle(rows), most=5000).solutions == count
    assert counts > {0, 1, 2}


@pytest.mark.parametrize(
    "rows",
    [
        "1",
        "1.2",
        "1.. ... ..1",
        ".1. 1.1 .1.",
        "1.1 ... 1.1",
        "8.8 ... 8.8",
        ["1" * 25] * 25,
        ["3" * 25] * 25,
    ],
)
def test_a_clash_has_no_solution(rows):
    finding = check(puzzle(rows))
    assert (finding.problems, finding.solutions) == (("no-solution",), 0)


@pytest.mark.parametrize("number", "234")
def test_a_lattice_that_only_parity_rules_out_has_no_solution(number):
    rows = ["." * 25 if row % 2 else ".".join(number * 13) for row in range(25)]
    assert check(puzzle(rows)).problems == ("no-solution",)


@pytest.mark.parametrize(("side", "tours"), [(4, 6), (6, 1072)])
def test_a_lattice_of_twos_has_as_many_solutions_as_its_grid_has_closed_tours(side, tours):
    assert check(puzzle(["2" * side] * side), most=5000).solutions == tours


@pytest.mark.parametrize("width", range(2, 13))
def test_two_lattices_that_do_not_face_each_other_have_no_solution(width):
    """The widths give from a few groups of islands to more than a mask holds."""
    upper, lower = ["2" * width + "." * 8] * 6, ["." * width + "2" * 8] * 4
    assert check(puzzle(upper)).solutions > 0
    assert check(puzzle(upper + lower)).problems == ("no-solution",)


def test_two_islands_may_keep_to_themselves_when_there_are_no_others():
    assert check(puzzle("2.2")).solution.bridges == (((0, 0), (0, 2), 2),)


def test_the_fullest_board_is_solved():
    assert len(check(puzzle(FULLEST)).solution.bridges) == 1200


@pytest.mark.parametrize("most", [2, 300])
def test_the_count_stops_where_it_is_told(most):
    finding = check(puzzle(HALF_FULL), most=most)
    assert (finding.problems, finding.solutions) == (("many-solutions",), most)


def test_a_count_that_runs_out_of_steps_proves_nothing(monkeypatch):
    monkeypatch.setattr(checking, "CHECK_STEPS", 100)
    finding = check(made("expert").puzzle)
    assert (finding.problems, finding.solutions, finding.grade) == (("step-limit",), None, None)


def test_a_true_claim_passes():
    assert check(puzzle(RING), solution(RING_BRIDGES)).problems == ()


def test_either_of_two_solutions_may_be_claimed():
    one = puzzle(TWO_WAYS)
    for bridges in Board(one.grid).solutions():
        finding = check(one, solution(bridges))
        assert (finding.problems, finding.solution.bridges) == (("many-solutions",), bridges)
        assert finding.rival.bridges != bridges


@pytest.mark.parametrize("rows", [RING, TWO_WAYS])
@pytest.mark.parametrize(
    "bridges",
    [
        [],
        RING_BRIDGES[1:],
        [[[0, 0], [0, 2], 2], [[2, 0], [2, 2], 2]],
        [[[0, 0], [2, 2], 2], [[0, 2], [2, 0], 2], *RING_BRIDGES[::3]],
        [[[0, 0], [0, 10**30], 1]],
        [[[0, 0], [0, 0], 1]],
    ],
)
def test_a_false_claim_is_a_wrong_solution(rows, bridges):
    assert "wrong-solution" in check(puzzle(rows), solution(bridges)).problems


def test_a_claim_that_meets_every_number_but_falls_apart_is_wrong():
    one = puzzle("3.3.2 ..... 3.3.2")
    apart = [[[0, 0], [0, 2], 2], [[0, 0], [2, 0], 1], [[0, 2], [2, 2], 1], [[2, 0], [2, 2], 2]]
    assert check(one, solution([*apart, [[0, 4], [2, 4], 2]])).problems == (
        "many-solutions",
        "wrong-solution",
    )


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize(("changes", "motions"), [({}, 8), ({"height": 8, "width": 12}, 4)])
def test_twins_have_one_grade_and_one_key_and_their_own_solutions(name, changes, motions):
    keys = set()
    for seed in range(6):
        one = made(name, seed, **changes)
        twins, grade = list(game.twins(one.puzzle)), check(one.puzzle).grade
        assert len(twins) == motions
        for twin in twins:
            finding = check(twin)
            assert finding.grade == grade
            assert Board(twin.grid).is_solution(finding.solution.bridges)
            keys.add(game.duplicate_key(twin, finding.solution))
    assert len(keys) == 6
