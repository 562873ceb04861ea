import json
from functools import cache
from random import Random
from string import Formatter

import pytest

from puzzlefarm.games.ships import game
from puzzlefarm.games.ships.grades import TECHNIQUES
from puzzlefarm.games.ships.model import Position
from puzzlefarm.games.ships.sentences import MESSAGES
from puzzlefarm.steps import COMMON_MESSAGES
from tests.puzzlefarm.games.ships import plain
from tests.puzzlefarm.games.ships.plain_steps import all_follow, follows, moves_of
from tests.puzzlefarm.games.ships.puzzles import (
    CONTRADICTIONS,
    GUESSING,
    RECIPES,
    check,
    first_fault,
    made,
    marks_in,
    position,
    puzzle,
)


def verified_steps(one, start):
    """Replay the steps against the plain checker, and return them as JSON."""
    true, now, steps = marks_in(check(one).solution.grid), start, []
    before = marks = marks_in(one.given) | marks_in(start.grid)
    run = []
    for step in game.steps(one, start):
        steps.append(told := step.to_dict(MESSAGES))
        assert step.rule == "reveal" or follows(one, marks, told), told
        for index in range(1, len(step.chain) - 1):
            shorter = told["chain"][:index] + told["chain"][index + 1 :]
            assert not follows(one, marks, told | {"chain": shorter}), told
        assert marks.keys().isdisjoint(moves_of(told))
        marks, now = marks | moves_of(told), game.play(one, now, step.moves)
        assert marks.items() <= true.items()
        assert marks == marks_in(one.given) | marks_in(now.grid)
        run.append(told)
        if step.moves[0].kind == "place":
            assert not any(all_follow(one, before, run[:at] + run[at + 1 :]) for at in range(len(run) - 1))
            before, run = marks, []
    assert not run
    assert list(marks.values()).count("#") == sum(one.fleet)
    assert game.is_solved(one, now)
    return steps


@cache
def steps_of(name):
    twins = (list(game.twins(made(name, seed).puzzle))[seed] for seed in range(4 if name == "expert" else 8))
    return [verified_steps(twin, Position()) for twin in twins]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_every_step_follows_is_needed_and_suits_the_level(name):
    for steps in steps_of(name):
        rules = {step["rule"] for step in steps}
        assert "reveal" not in rules
        assert ("lookahead" in rules) == (name in ("hard", "expert"))
        assert (rules <= set(TECHNIQUES[1:5])) == (name == "easy")


@pytest.mark.parametrize("name", RECIPES)
def test_steps_start_from_any_position_without_mistakes(name):
    for seed in range(3):
        one, chance = made(name, seed), Random(seed)
        rows = ("".join(s if chance.random() < 0.15 else "." for s in row) for row in one.solution.grid)
        assert verified_steps(one.puzzle, position(" ".join(rows)))


def test_a_puzzle_that_needs_guessing_has_a_piece_revealed():
    assert len(plain.solutions(GUESSING)) == 1
    assert "reveal" in [step["rule"] for step in verified_steps(GUESSING, Position())]


def test_every_mistake_is_given_with_its_square():
    wrong = game.mistakes(puzzle("201", "111", "21", "<.. ... ..."), position(".~. .#. ~.#"))
    assert [(one.cells, one.text) for one in wrong] == [
        ([(0, 1)], "There is no water at row 1 column 2. Take that mark back."),
        ([(1, 1)], "There is no ship at row 2 column 2. Take that mark back."),
    ]


def test_every_message_is_used_and_has_the_blanks_that_it_is_given():
    told = [steps_of(name) for name in RECIPES] + [verified_steps(GUESSING, Position())]
    told += [first_fault(one, rows).to_dict(MESSAGES) for one, rows, _, _ in CONTRADICTIONS]
    used = set()

    def note(one):
        if "message" in one:
            text = (COMMON_MESSAGES | MESSAGES)[one["message"]]
            assert set(one["values"]) == {name for _, name, _, _ in Formatter().parse(text) if name}
            used.add(one["message"])

    json.loads(json.dumps(told), object_hook=lambda one: note(one) or one)
    assert set(MESSAGES) - used == {"mistake-ship", "mistake-water"}
