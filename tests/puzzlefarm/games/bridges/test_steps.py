import json
import re
from functools import cache
from random import Random
from string import Formatter

import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.deductions import faults_of
from puzzlefarm.games.bridges.sentences import MESSAGES
from puzzlefarm.games.bridges.spans import known_in
from puzzlefarm.steps import COMMON_MESSAGES
from tests import outside
from tests.puzzlefarm.games.bridges.plain import Board
from tests.puzzlefarm.games.bridges.plain_steps import after, all_follow, follows, start_of
from tests.puzzlefarm.games.bridges.puzzles import (
    GUESSING,
    POSITIONS,
    RECIPES,
    RING,
    check,
    made,
    position,
    puzzle,
)


def verified_steps(one, start):
    """Replay the steps against the plain checker, and return them as JSON."""
    board, now, steps = Board(one.grid), start, []
    true = {(a, b): count for a, b, count in check(one).solution.bridges}
    known = start_of(board)
    for kind, entries in (("link", start.bridges), ("limit", start.limits)):
        for a, b, count in entries:
            known = after(known, {"moves": [{"kind": kind, "cell": a, "to": b, "value": count}]})
    before, run = known, []
    for step in game.steps(one, start):
        steps.append(told := step.to_dict(MESSAGES))
        assert step.rule == "reveal" or follows(board, known, told), told
        for index in range(1, len(step.chain) - 1):
            shorter = told["chain"][:index] + told["chain"][index + 1 :]
            assert not follows(board, known, told | {"chain": shorter}), told
        assert after(known, told) != known
        known, now = after(known, told), game.play(one, now, step.moves)
        assert all(low <= true.get(span, 0) <= high for span, (low, high) in known.items())
        run.append(told)
        if step.moves[0].kind == "link":
            assert not any(all_follow(board, before, run[:at] + run[at + 1 :]) for at in range(len(run) - 1))
            before, run = known, []
    assert not run
    assert board.is_solution(now.bridges)
    assert game.is_solved(one, now)
    assert not game.mistakes(one, now)
    return steps


@cache
def steps_of(name):
    twins = (list(game.twins(made(name, seed).puzzle))[seed] for seed in range(8))
    return [verified_steps(twin, position()) for twin in twins]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_every_step_follows_is_needed_and_suits_the_level(name):
    for steps in steps_of(name):
        rules = {step["rule"] for step in steps}
        assert "reveal" not in rules
        assert ("what-if" in rules) == (name in ("hard", "expert"))
        assert (rules <= {"counting", "crossing"}) == (name == "easy")


@pytest.mark.parametrize("name", RECIPES)
def test_steps_start_from_any_position_without_mistakes(name):
    for seed in range(3):
        one, chance = made(name, seed), Random(seed)
        true = {(a, b): count for a, b, count in one.solution.bridges}
        bridges = [(*span, chance.randint(1, true[span])) for span in chance.sample(sorted(true), 4)]
        spans = chance.sample(Board(one.puzzle.grid).spans, 5)
        limits = [(*span, true.get(span, 0)) for span in spans if true.get(span) != 2]
        assert verified_steps(one.puzzle, position(bridges, limits))


@pytest.mark.slow
def test_steps_solve_puzzles_from_elsewhere():
    for row in list(outside.rows("bridges-tatham"))[::12]:
        assert verified_steps(puzzle(row["grid"]), position())


def test_a_what_if_names_the_rule_that_breaks():
    step = next(step for step in game.steps(puzzle(POSITIONS["what-if"]), position()) if step.chain)
    assert [one.rule for one in step.chain] == ["suppose", "counting", "counting", "one-group"]
    assert step.reason.in_words(MESSAGES) == (
        "With no bridge between the 2 at row 1 column 5 and the 4 at row 3 column 5, a group of 3 islands "
        "would be complete, and cut off from the rest. So they share one bridge."
    )


def test_every_mistake_is_given_with_its_islands():
    wrong = position([[[0, 0], [0, 2], 2], [[2, 0], [2, 2], 1]], [[[0, 0], [2, 0], 0], [[0, 2], [2, 2], 1]])
    first, second = game.mistakes(puzzle(RING), wrong)
    assert (first.cells, second.cells) == (((0, 0), (0, 2)), ((0, 0), (2, 0)))
    assert "than your limit allows" in second.text


def test_a_limit_that_is_not_between_two_islands_is_bad_input():
    with pytest.raises(BadInput, match="not two islands"):
        game.mistakes(puzzle(RING), position(limits=[[[0, 0], [0, 1], 0]]))


BROKEN = {
    "no-crossing": (".1. 1.1 .1.", position([[[0, 1], [2, 1], 1], [[1, 0], [1, 2], 1]])),
    "one-group": ("2.2 ... 2.2 ... 2.2 ... 2.2", position(limits=[[[2, c], [4, c], 0] for c in (0, 2)])),
}
"""Broken rules that few chains end in, each with a puzzle and a position."""


def first_fault(rows, marked):
    known = known_in(puzzle(rows), marked)
    return next(filter(None, (fault(known) for fault in faults_of(known.layout)))).to_dict(MESSAGES)


@pytest.mark.parametrize("rule", BROKEN)
def test_a_broken_rule_is_named_with_its_four_islands(rule):
    fault = first_fault(*BROKEN[rule])
    assert (fault["rule"], len(fault["cells"])) == (rule, 4)


@pytest.mark.slow
def test_every_message_is_used_and_has_the_blanks_that_it_is_given():
    told = [steps_of(name) for name in RECIPES] + [first_fault(*one) for one in BROKEN.values()]
    told += [verified_steps(puzzle(rows), position()) for rows in (GUESSING, *POSITIONS.values())]
    used = set()

    def note(one):
        if "message" in one:
            text = (COMMON_MESSAGES | MESSAGES)[one["message"]]
            assert set(one["values"]) == {name for _, name, _, _ in Formatter().parse(text) if name}
            used.add(one["message"])

    json.loads(json.dumps(told), object_hook=lambda one: note(one) or one)
    not_in_steps = {key for key in MESSAGES if re.match("mistake|verdict|limit-note", key)}
    assert set(MESSAGES) - used == not_in_steps
