from random import Random

import pytest

from puzzlefarm.games.ships import checking, game
from puzzlefarm.games.ships.model import Solution
from puzzlefarm.games.ships.referee import solves
from tests import outside
from tests.puzzlefarm.games.ships import plain
from tests.puzzlefarm.games.ships.extremes import FULLEST, LONGEST
from tests.puzzlefarm.games.ships.puzzles import RECIPES, TWO_WAYS, bare, check, made, puzzle


def damaged(one, random):
    rows, cols, fleet = list(one.rows), list(one.cols), list(one.fleet)
    given = [list(row) for row in one.given]
    row, column = random.randrange(one.height), random.randrange(one.width)
    shown = [(r, c) for r in range(one.height) for c in range(one.width) if given[r][c] != "."]
    match random.randrange(5):
        case 0:
            given[row][column] = random.choice("~#o<>^v+")
        case 1:
            rows[row], rows[0] = rows[0], rows[row]
        case 2:
            fleet[0], fleet[-1] = fleet[0] - 1, fleet[-1] + 1
        case _:
            for r, c in random.sample(shown, min(2, len(shown))):
                given[r][c] = random.choice("..#")
    return puzzle(rows, cols, fleet, list(map("".join, given)))


@pytest.mark.parametrize(("name", "seeds"), [("easy", 120), ("medium", 60), ("hard", 30), ("expert", 5)])
def test_the_plain_checker_agrees_on_damaged_puzzles(name, seeds):
    counts = set()
    for seed in range(seeds):
        one = damaged(made(name, seed).puzzle, Random(seed))
        grids, finding = plain.solutions(one), check(one, most=5000)
        assert finding.solutions == len(grids)
        assert all(found.grid in grids for found in (finding.solution, finding.rival) if found)
        assert all(solves(one, Solution(grid=grid)) for grid in grids)
        counts.add(min(2, len(grids)))
    assert counts == {0, 1, 2} or name == "expert"


@pytest.mark.slow
def test_every_count_of_csplib_is_right_with_its_given_squares_and_without():
    for row in outside.rows("ships-csplib"):
        one = puzzle(row["rows"], row["cols"], row["fleet"], row["given"])
        finding = check(one, most=5000)
        assert (finding.solutions, list(finding.solution.grid)) == (1, row["solution"])
        assert check(bare(one), most=5000).solutions == min(5000, row["solutions_without_given"])
        assert check(bare(one), most=100_000).solutions == row["solutions_without_given"]


def test_a_second_solution_is_given_as_evidence():
    finding = check(TWO_WAYS)
    assert (finding.problems, finding.grade) == (("many-solutions",), None)
    assert {finding.solution.grid, finding.rival.grid} == {("#~~", "~~~", "~~#"), ("~~#", "~~~", "#~~")}


@pytest.mark.parametrize(
    "one",
    [
        puzzle("101", "101", "1"),
        puzzle("101", "100", "11"),
        puzzle("11", "11", "11"),
        puzzle("21", "21", "3"),
        puzzle("101", "101", "11", "<.. ... ..."),
        puzzle("200", "110", "2", "+.. ... ..."),
        puzzle("4", "211", "4"),
    ],
)
def test_clashing_clues_have_no_solution(one):
    assert check(one).problems == ("no-solution",)


def test_the_largest_boards_are_checked():
    assert check(FULLEST).grade["level"] == check(LONGEST).grade["level"] == "easy"
    assert check(puzzle([1] * 16, [1] * 16, [1] * 16), most=1000).solutions == 1000


def test_a_claim_is_judged_by_every_rule():
    one = puzzle("2011", "1111", "211")
    for grid in plain.solutions(one):
        assert check(one, grid).solution.grid == grid
    wrong_counts, touching, wrong_size = "##~~ ~~~~ #~~~ ~~~#", "##~~ ~~~~ ~~#~ ~~~#", "#"
    wrong_fleet = "#~#~ ~~~~ ~~~# ~#~~"
    for claim in (wrong_counts, touching, wrong_size, wrong_fleet):
        assert "wrong-solution" in check(one, claim.split()).problems
    shaped = puzzle("2011", "1111", "211", ".>.. .... .... ....")
    assert not solves(shaped, Solution(grid=("~##~", "~~~~", "#~~~", "~~~#")))


def test_a_count_that_runs_out_of_steps_proves_nothing(monkeypatch):
    monkeypatch.setattr(checking, "CHECK_STEPS", 5)
    finding = check(made("expert").puzzle)
    assert (finding.problems, finding.solutions, finding.grade) == (("step-limit",), None, None)


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("shape", [{}, {"height": 7, "width": 12}])
def test_twins_get_one_grade_and_one_key(name, shape):
    keys = set()
    for seed in range(15):
        one = made(name, seed, **shape)
        twins = list(game.twins(one.puzzle))
        assert len(twins) == (4 if shape else 8)
        assert all(check(twin).grade == check(one.puzzle).grade for twin in twins)
        assert all(solves(twin, check(twin).solution) for twin in twins)
        keys |= {game.duplicate_key(twin, None) for twin in twins}
        assert len(keys) == seed + 1


def test_twins_turn_the_ends_of_ships():
    twins = game.twins(puzzle("20", "11", "2", "<. .."))
    assert {" ".join(twin.given) for twin in twins} == {
        *("<. ..", ".> ..", ".. <.", ".. .>"),
        *("^. ..", ".^ ..", ".. v.", ".. .v"),
    }
