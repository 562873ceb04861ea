import pytest

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.ships import game
from puzzlefarm.games.ships.grades import TECHNIQUES
from tests.puzzlefarm.games.ships.puzzles import (
    GUESSING,
    RECIPES,
    TWO_WAYS,
    check,
    hint,
    hints_to_the_end,
    made,
    marks_in,
    position,
    puzzle,
)

SMALL = puzzle("201", "111", "21", "<.. ... ...")


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_hints_lead_to_the_solution_in_any_orientation(name):
    for seed in range(2 if name == "expert" else 8):
        twin = list(game.twins(made(name, seed).puzzle))[seed]
        *steps, last = hints_to_the_end(twin)
        rules = {step.rule for step in steps}
        assert last.rule == "solved"
        assert ("lookahead" in rules) == (name in ("hard", "expert"))
        assert (rules <= set(TECHNIQUES[1:5])) == (name == "easy")
        assert all(step.cells and step.text.endswith(".") for step in steps)


def test_a_lookahead_lists_the_steps_to_its_contradiction():
    one = made("hard", 3).puzzle
    marks, links = marks_in(one.given), 0
    for told in list(hints_to_the_end(one))[:-1]:
        step = next(game.steps(one, position(" ".join(rows_in(one, marks)))))
        assert (told.rule, told.cells) == (step.rule, [move.cell for move in step.moves])
        assert ("chain" in told.details) == (told.rule == "lookahead")
        for link, full in zip(told.details.get("chain", []), step.chain[1:-1], strict=True):
            assert list(link) == ["rule", "text", "ships", "water"]
            assert link["ships"] + link["water"] == [list(move.cell) for move in full.moves]
            links += 1
        marks |= dict.fromkeys(told.cells, "#" if told.details["ships"] else "~")
    assert links


def rows_in(one, marks):
    return ["".join(marks.get((r, c), ".") for c in range(one.width)) for r in range(one.height)]


def test_a_wrong_mark_is_a_mistake():
    assert hint(SMALL, "... .#. ...").to_dict() == {
        "rule": "mistake",
        "text": "There is no ship at row 2 column 2. Take that mark back.",
        "cells": [[1, 1]],
    }
    assert hint(SMALL, "~.. ... ...").cells == [(0, 0)]


def test_the_ships_alone_solve_it():
    assert hint(SMALL, ".#. ... ..#").rule == "solved"


def test_a_position_of_another_size_is_bad_input():
    with pytest.raises(BadInput, match="2×3, and the puzzle is 3×3"):
        hint(SMALL, "... ...")


def test_a_puzzle_with_two_solutions_has_no_hint():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        hint(TWO_WAYS)


def test_a_puzzle_beyond_the_techniques_needs_guessing_and_its_hints_run_out():
    one = GUESSING
    finding = check(one)
    assert (finding.problems, finding.solutions, finding.grade) == (("needs-guessing",), 1, None)
    assert hint(one).details["water"]
    with pytest.raises(AnswerIsNo, match="needs-guessing"):
        list(hints_to_the_end(one))
