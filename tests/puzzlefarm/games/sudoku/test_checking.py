from random import Random
from statistics import correlation

import pytest

import puzzlefarm
from puzzlefarm.games.sudoku import checking
from puzzlefarm.kit.levels import LEVELS
from tests import outside
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import (
    BEYOND_CHAINS,
    THREE_DIGITS_IN_TWO_SQUARES,
    check,
    generated,
    made,
    put,
    text_of,
    thinned,
)


def test_counts_agree_with_the_plain_checker():
    random, seen = Random(2), set()
    for name, count, fewer in ("medium", 60, 2), ("hard", 15, 2):
        for grid, _ in generated(name, count):
            grid = put(thinned(grid, fewer, random), grid.index("."), random.choice(".123456"))
            solutions, finding = plain.solutions(grid), check(grid, most=100_000)
            assert finding.solutions == len(solutions)
            evidence = {text_of(one) for one in (finding.solution, finding.rival) if one}
            assert evidence <= set(solutions)
            assert len(evidence) == min(2, len(solutions))
            seen.add(len(evidence))
    assert seen == {0, 1, 2}


def test_an_empty_grid_is_counted_up_to_the_limit():
    assert check("." * 16, most=5000).solutions == 288
    assert check("." * 81, most=100_000).solutions == 100_000


@pytest.mark.parametrize("grid", ["11" + "." * 79, "1......1" + "." * 28, THREE_DIGITS_IN_TWO_SQUARES])
def test_clashing_clues_have_no_solution_within_a_few_steps(grid, monkeypatch):
    monkeypatch.setattr(checking, "CHECK_STEPS", 1000)
    assert check(grid).problems == ("no-solution",)


def test_a_count_that_runs_out_of_steps_proves_nothing(monkeypatch):
    monkeypatch.setattr(checking, "CHECK_STEPS", 10)
    finding = check(BEYOND_CHAINS)
    assert (finding.problems, finding.solutions, finding.grade) == (("step-limit",), None, None)


def test_a_grid_beyond_forcing_chains_needs_guessing():
    finding = check(BEYOND_CHAINS)
    assert (finding.problems, finding.solutions, finding.grade) == (("needs-guessing",), 1, None)


def test_a_claim_must_be_the_solution():
    (grid, solution), (_, other) = generated("easy", 2)
    assert not check(grid, solution).problems
    for claim in other, grid, "1" * 81:
        assert check(grid, claim).problems == ("wrong-solution",)


def test_among_several_solutions_a_claim_is_judged_by_the_rules():
    grid = "12.." + "." * 12
    for solution in plain.solutions(grid):
        finding = check(grid, solution)
        assert finding.problems == ("many-solutions",)
        assert text_of(finding.solution) == solution != text_of(finding.rival)
    for claim in "1234" * 4, "2134342112434312", "1" * 36:
        assert check(grid, claim).problems == ("many-solutions", "wrong-solution")


def test_singles_are_easy_on_a_small_grid_from_17_clues_and_always_on_a_large_one():
    for size, clues, level in (6, 17, "easy"), (6, 16, "medium"), (9, 26, "easy"), (4, 7, "medium"):
        grid = text_of(made("easy", size=size, min_clues=clues, max_clues=clues).puzzle)
        assert check(grid).grade["level"] == level


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "4, 6 or 9 rows, not 0"),
        (["....."] * 5, "4, 6 or 9 rows, not 5"),
        (["......"] * 4, "row 1 has 6 squares"),
        (["....", "....", "...", "...."], "row 3 has 3 squares"),
        (["..7..."] * 6, "from 1 to 6 or '.', not '7'"),
        ([".0.."] * 4, "not '0'"),
        ([".٣.."] * 4, "not '٣'"),
    ],
)
def test_a_malformed_grid_is_refused_with_its_cause(rows, cause):
    verdict = puzzlefarm.check({"game": "sudoku", "puzzle": {"grid": rows}})
    assert list(verdict.problems) == ["unreadable"]
    assert cause in verdict.message


def test_every_outside_count_is_right():
    for row in outside.rows("sudoku-counts"):
        finding = check(row["grid"], most=5000)
        assert finding.solutions == row["solutions"]
        assert row["solution"] is None or text_of(finding.solution) == row["solution"]
    for row in outside.rows("sudoku6-tatham"):
        finding = check(row["grid"], most=5000)
        assert (finding.solutions, finding.grade["level"] in LEVELS[:2]) == (1, True)


def ranks(values):
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


def test_the_score_ranks_grids_much_as_an_outside_rating_does():
    rated = [(check(row["grid"], most=5000), row["rating"]) for row in outside.rows("sudoku-rated")]
    assert {finding.solutions for finding, _ in rated} == {1}
    pairs = [(finding.grade["score"], rating) for finding, rating in rated if finding.grade]
    assert len(pairs) == 480
    assert correlation(*map(ranks, zip(*pairs, strict=True))) >= 0.8
