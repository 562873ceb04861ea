import re
from collections import Counter
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.puzzlefarm.games.slidesmith import plain
from tests.puzzlefarm.games.slidesmith.puzzles import TAPS, TYPED, check, made, run

EVERY_WALL = [[a, b] for a in plain.CELLS for b in plain.doors(a, set()) if a < b]
PATTERNS = TYPED["patterns"]


@st.composite
def damaged(draw):
    one = made(draw(st.sampled_from(["easy", "medium"])), draw(st.integers(0, 999)))
    puzzle, taps = one.puzzle.to_dict(), one.solution.to_dict()["taps"]
    a, b = draw(st.permutations(range(5)))[:2]
    match draw(st.sampled_from(["tiles", "wall", "no wall", "order", "repeat", "par", "tap", "spare taps"])):
        case "tiles":
            tiles, (i, j) = list("".join(puzzle["board"])), draw(st.permutations(range(25)))[:2]
            tiles[i], tiles[j] = tiles[j], tiles[i]
            puzzle["board"] = re.findall(".....", "".join(tiles))
        case "wall":
            wall = draw(st.sampled_from(EVERY_WALL))
            assume(frozenset(wall) not in plain.walls_of(puzzle))
            puzzle["walls"].append(wall)
        case "no wall":
            del puzzle["walls"][a % len(puzzle["walls"])]
        case "order":
            puzzle["patterns"][a], puzzle["patterns"][b] = puzzle["patterns"][b], puzzle["patterns"][a]
        case "repeat":
            puzzle["patterns"][a] = puzzle["patterns"][b]
        case "par":
            puzzle["par"] += a - b
        case "tap":
            taps[a][-1] = draw(st.sampled_from(plain.CELLS))
        case "spare taps":
            taps[1][:0] = [taps[1][0], taps[0][-1]]
    return puzzle, taps


@pytest.mark.slow
@settings(max_examples=150)
@given(damaged())
def test_the_plain_checker_agrees_on_damaged_runs(case):
    puzzle, taps = case
    try:
        problems, costs = plain.judge(puzzle, taps)
    except plain.TooFar:
        assume(False)
    finding = check(run(puzzle), taps)
    assert set(finding.problems) == problems
    assert (finding.grade and finding.grade["costs"]) == costs
    assert bool(finding.message) == bool(problems)


@pytest.mark.slow
def test_the_plain_checker_agrees_on_which_walls_are_legal():
    random, verdicts = Random(1), Counter()
    for _ in range(1000):
        walls = random.sample(EVERY_WALL, random.randint(0, 7))
        legal = plain.legal_walls(set(map(frozenset, walls)))
        assert ("illegal-walls" not in check(run(walls=walls, patterns=[["A"]] * 5)).problems) == legal
        verdicts[legal] += 1
    assert min(verdicts[True], verdicts[False]) > 100


@pytest.mark.parametrize(
    ("walls", "words"),
    [
        ([], "No bar touches the rim"),
        ([[[2, 1], [2, 2]]], "No bar touches the rim"),
        ([[[0, 1], [0, 2]], [[1, 1], [1, 2]], [[0, 2], [1, 2]]], "branches"),
        ([[[0, 0], [0, 1]]], "closed on three sides"),
        ([[[row, 1], [row, 2]] for row in range(5)], "closed room"),
        ([[[0, 1], [0, 2]], [[1, 0], [2, 0]]], "only door"),
    ],
)
def test_illegal_walls_are_explained(walls, words):
    assert words in check(run(walls=walls, patterns=[["A"]] * 5)).message


def test_a_wrong_finish_names_the_round_and_two_boards_that_perfect_play_reaches():
    named = 0
    for seed in range(15):
        puzzle = made("easy", seed, fair=False).puzzle
        finding, values = check(puzzle), puzzle.to_dict()
        if "wrong-finish" not in finding.problems:
            continue
        said = re.search(
            r"Round (\d) costs (\d+) from the board (\S+) but (\d+) from the board (\S+),", finding.message
        )
        number, cost, board, other_cost, other = said.groups()
        frontier = plain.frontiers(values | {"patterns": values["patterns"][: int(number) - 1]})[-1]
        for rows, taps in ((board, cost), (other, other_cost)):
            start, pattern = rows.replace("/", ""), values["patterns"][int(number) - 1]
            assert start in frontier
            assert plain.finishes(start, pattern, plain.walls_of(values), most=7)[0] == int(taps)
        assert cost != other_cost
        named += 1
    assert named > 8


def test_a_sound_run_has_a_grade_a_solution_and_no_count_of_solutions():
    finding = check(run())
    assert (finding.problems, finding.solutions) == ((), None)
    assert finding.grade == {"score": 56, "costs": [2, 2, 3, 4, 3], "widest_frontier": 2}
    assert plain.judge(TYPED, finding.solution.taps)[0] == set()


def test_any_shortest_solution_is_right_and_is_the_one_reported():
    puzzle, random, solutions = made("easy", 3).puzzle, Random(0), set()
    values = puzzle.to_dict()
    walls = plain.walls_of(values)
    for _ in range(15):
        board, taps = "".join(puzzle.board), []
        for pattern in puzzle.patterns:
            taps.append(())
            for left in reversed(range(plain.finishes(board, pattern, walls)[0])):
                options = plain.moves(board, walls)
                good = [tap for tap in options if plain.finishes(options[tap], pattern, walls)[0] == left]
                taps[-1] += (random.choice(good),)
                board = options[taps[-1][-1]]
        finding = check(puzzle, taps)
        assert (finding.problems, finding.solution.taps) == ((), tuple(taps))
        solutions.add(tuple(taps))
    assert len(solutions) > 1


@pytest.mark.parametrize(
    ("taps", "words"),
    [
        ([[[1, 4]], *TAPS[1:]], "Round 1, tap 1: [1, 4] has a wall"),
        ([[[1, 3]], *TAPS[1:]], "[1, 3] is the gap"),
        ([TAPS[0], [[3, 3], [0, 0]], *TAPS[2:]], "Round 2, tap 2: [0, 0] is not in the row or column"),
        ([[[-1, 3]], *TAPS[1:]], "off the board"),
        ([TAPS[0][:1], *TAPS[1:]], "Round 1 is not finished"),
        ([*TAPS[:4], TAPS[4][:2]], "Round 5 is not finished"),
        (TAPS[:3], "Round 4 is not finished"),
        ([[[0, 3], [1, 3], *TAPS[0]], *TAPS[1:]], "takes 16 taps, and par is 14"),
    ],
)
def test_a_wrong_solution_is_explained_and_replaced(taps, words):
    finding = check(run(), taps)
    assert finding.problems == ("wrong-solution",)
    assert words in finding.message
    assert plain.solves(TYPED, finding.solution.taps)


def test_a_wrong_par_is_named_with_the_right_one():
    finding = check(run(par=13), TAPS)
    assert finding.problems == ("wrong-par",)
    assert "par is 14, not 13" in finding.message


def test_a_pattern_twice_running_is_a_repeat_that_takes_no_tap():
    finding = check(run(patterns=[*PATTERNS[:4], PATTERNS[3]], par=11))
    assert finding.problems == ("repeated-pattern", "already-matched")
    assert "Rounds 4 and 5" in finding.message


def test_a_wall_across_the_short_finish_changes_a_cost():
    # One tap at [1, 4] would bring the D beside the B.
    finding = check(run(patterns=[["ABD"], *PATTERNS[1:]]))
    assert "walls-change-cost" in finding.problems
    assert re.search(r"Round 1 costs \d+ from the board FFDCE/FAB.D/\S+, but 1 with", finding.message)


def test_a_pattern_with_five_of_a_colour_has_no_solution():
    assert check(run(patterns=[*PATTERNS[:4], ["AAAAA"]])).problems == ("no-solution",)


@pytest.mark.parametrize(
    "changes",
    [
        {"walls": EVERY_WALL},
        {
            "walls": [[[0, 1], [0, 2]]],
            "patterns": [["ABCDE", "FABCD", "EFABC", "DEFAB", "CDEF."], *PATTERNS[1:]],
        },
    ],
)
def test_a_pattern_out_of_reach_meets_the_step_limit(changes):
    finding = check(run(**changes))
    assert "step-limit" in finding.problems
    assert finding.grade is None
