from math import isqrt

import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.sudoku.grades import TECHNIQUES, TIER_OF
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import BEYOND_CHAINS, RECIPES, check, generated, hint, put


def pairs(listed, side):
    return [(one["cell"][0] * side + one["cell"][1], str(one["digit"])) for one in listed]


def is_forced(shape, marks, place, digit):
    rooms = (plain.places_for(marks, unit, digit) for unit in shape.units)
    return marks[place] == {digit} or {place} in rooms


def assert_chain_breaks_the_grid(shape, marks, chain):
    after = plain.written(shape, marks, *chain[0])
    for link in chain[1:]:
        assert is_forced(shape, after, *link)
        after = plain.written(shape, after, *link)
    assert not all(after.values()) or any(
        plain.places_for(marks, unit, digit)
        and not plain.places_for(after, unit, digit)
        and not any((place, digit) in chain for place in unit)
        for unit in shape.units
        for digit in shape.digits
    )


def assert_steps_lead_to_the_digit(position, details):
    """Check that the digit follows from only the grid's digits and the steps that the hint lists."""
    shape, side, marks = plain.shape_of(len(position)), isqrt(len(position)), plain.candidates(position)
    for step in details["steps"][:-1]:
        struck = pairs(step["eliminations"], side)
        if "chain" in step:
            assert_chain_breaks_the_grid(shape, marks, pairs(step["chain"], side))
        for place, digit in struck:
            marks[place].remove(digit)
    assert is_forced(shape, marks, *pairs([details], side)[0])


@pytest.mark.parametrize("name", RECIPES)
def test_following_hints_reaches_the_solution_by_the_tier_of_the_grade(name):
    for grid, solution in generated(name, 2):
        position, rules = grid, set()
        for _ in range(grid.count(".")):
            step = hint(grid, position)
            assert_steps_lead_to_the_digit(position, step.details)
            assert step.rule == max((one["rule"] for one in step.details["steps"]), key=TECHNIQUES.index)
            rules.add(step.rule)
            position = put(position, *pairs([step.details], isqrt(len(grid)))[0])
        assert (position, hint(grid, position).rule) == (solution, "solved")
        assert max(map(TIER_OF.get, rules)) == TIER_OF[check(grid).grade["hardest"]]


def test_a_single_names_its_unit_and_square():
    step = hint("1234341221434.21")
    assert (step.rule, step.cells) == ("hidden-single", [(3, 1)])
    assert step.text == "Box 3 lacks only 3. Write it at row 4 column 2."


def test_a_position_may_leave_out_the_clues():
    [(grid, solution)] = generated("easy", 1)
    assert hint(grid, "." * 36) == hint(grid) == hint(grid, grid)
    written = "".join(digit if clue == "." else "." for clue, digit in zip(grid, solution, strict=True))
    assert hint(grid, written).rule == "solved"


def test_a_wrong_digit_is_a_mistake_even_over_a_clue():
    [(grid, solution)] = generated("easy", 1)
    for place in range(36):
        step = hint(grid, put(grid, place, str(int(solution[place]) % 6 + 1)))
        assert (step.rule, step.cells) == ("mistake", [divmod(place, 6)])


def test_a_position_of_another_size_is_bad_input():
    with pytest.raises(BadInput, match="4 rows, and the puzzle has 9"):
        hint(BEYOND_CHAINS, "." * 16)


@pytest.mark.parametrize(
    ("grid", "problem"),
    [("." * 16, "many-solutions"), ("1" * 16, "no-solution"), (BEYOND_CHAINS, "needs-guessing")],
)
def test_there_is_no_hint_without_one_solution_in_reach(grid, problem):
    with pytest.raises(AnswerIsNo, match=problem):
        hint(grid)
