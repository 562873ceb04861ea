from collections import Counter
from random import Random

import pytest

import puzzlefarm
from tests.puzzlefarm.games.lines import plain
from tests.puzzlefarm.games.lines.puzzles import ACROSS_A_HOLE, FACE_TO_FACE, RECIPES, check, puzzle


def test_a_run_crosses_squares_outside_the_shape():
    finding = check(ACROSS_A_HOLE)
    assert (finding.solutions, finding.solution.order) == (None, (1, 0, 2))
    assert finding.grade == {"level": "easy", "depth": 2, "free": 1, "score": 25}


def test_any_order_that_works_is_kept_as_the_solution():
    finding = check(ACROSS_A_HOLE, [1, 2, 0])
    assert (finding.problems, finding.solution.order) == ((), (1, 2, 0))


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ([0, 1, 2], "takes lines[0] while lines[1] is in its way"),
        ([1, 0], "2 of the 3"),
        ([1, 0, 0], "twice"),
        ([1, 0, -1], "from 0 to 2"),
    ],
)
def test_a_wrong_order_is_explained(order, cause):
    finding = check(ACROSS_A_HOLE, order)
    assert (finding.problems, finding.solution.order) == (("wrong-solution",), (1, 0, 2))
    assert cause in finding.message


def test_a_deadlock_is_named():
    curled = puzzle("... ...", [[0, 2], [1, 2], [1, 1], [1, 0], [0, 0], [0, 1]])
    assert check(curled).problems == check(FACE_TO_FACE, [0, 1]).problems == ("no-solution",)
    assert "its own body" in check(curled).message
    assert "lines[0], lines[1] wait for one another" in check(FACE_TO_FACE).message


@pytest.mark.parametrize(("side", "level"), [(10, "easy"), (11, "medium"), (18, "hard"), (50, "expert")])
def test_the_level_is_that_of_the_nearest_size(side, level):
    assert check(puzzle(" ".join(["." * side] * side), [[0, 0], [0, 1]])).grade["level"] == level


def damage(record, random):
    lines, order = record["puzzle"]["lines"], record["solution"]["order"]
    line, turn = random.choice(lines), random.randrange(len(order) - 1)
    match random.randrange(4):
        case 0:
            line.reverse()
        case 1:
            line.pop()
        case 2:
            random.choice(line)[random.randrange(2)] += random.choice((-1, 1))
        case 3:
            order.append(order.pop(turn))


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_agrees_on_damaged_records(name):
    random, seen = Random(1), Counter()
    for seed in range(80):
        record = puzzlefarm.generate("lines", name, seed).to_dict() | {"grade": None}
        damage(record, random)
        verdict, one = puzzlefarm.check(record), record["puzzle"]
        if not plain.is_well_formed(one):
            expected = ["unreadable"]
        elif (waves := plain.waves(one)) is None:
            expected = ["no-solution"]
        else:
            expected = [] if plain.clears(one, record["solution"]["order"]) else ["wrong-solution"]
            assert (verdict.grade["depth"], verdict.grade["free"]) == (len(waves), waves[0])
        assert verdict.problems == expected
        seen[tuple(expected)] += 1
    assert len(seen) == 4
