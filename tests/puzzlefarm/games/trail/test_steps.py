from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random
from string import Formatter

import pytest

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.board import Board
from puzzlefarm.games.trail.constants import LONGEST_CHAIN
from puzzlefarm.games.trail.model import Position
from puzzlefarm.games.trail.positions import laid_links
from puzzlefarm.games.trail.progress import Progress
from puzzlefarm.games.trail.sentences import MESSAGES
from puzzlefarm.games.trail.solver import deductions
from puzzlefarm.steps import COMMON_MESSAGES, Move, Phrase
from tests.puzzlefarm.games.making import made_from_seeds
from tests.puzzlefarm.games.trail import plain
from tests.puzzlefarm.games.trail.plain_steps import after, follows, link
from tests.puzzlefarm.games.trail.puzzles import RECIPES, SNAKE, SNAKE_PATH, TWO_WAYS, check, made

# The last seeds of `expert` need the rarest sentences.
SEEDS = {
    "easy": range(12),
    "medium": range(12),
    "hard": range(12),
    "expert": (*range(10), 11, 43, 58, 59, 64),
}


@cache
def solved(name):
    return [(one, game.steps(one.puzzle, Position())) for one in made_from_seeds(game, name, SEEDS[name])]


def links_of(path):
    return {link(*pair) for pair in pairwise(path)}


def replay(puzzle, path, position, steps):
    for step in steps:
        known = laid_links(position), set(position.ruled_out)
        assert follows(puzzle, step, *known), step
        assert len(step.chain) <= LONGEST_CHAIN
        position = game.play(puzzle, position, step.moves)
        assert (laid_links(position), set(position.ruled_out)) == after(step, *known)
        assert laid_links(position) <= links_of(path)
        assert links_of(path).isdisjoint(position.ruled_out)
    assert (position.path, position.links) == (path, ())
    assert game.is_solved(puzzle, position)


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_each_step_follows_from_its_cells_and_the_last_finishes_the_path(name):
    for one, steps in solved(name):
        replay(one.puzzle, one.solution.path, Position(), steps)


def test_the_steps_end_at_the_only_path_of_the_plain_solver():
    for one, steps in solved("easy") + solved("medium"):
        end = game.play(one.puzzle, Position(), [move for step in steps for move in step.moves])
        assert [end.path] == list(plain.solutions(**dict(one.puzzle)))


def test_the_plain_check_refuses_a_step_without_its_cells_or_its_earlier_steps():
    one, steps = solved("medium")[0]
    assert not follows(one.puzzle, replace(steps[0], cells=[]), set(), set())
    assert not follows(one.puzzle, steps[-1], set(), set())


@pytest.mark.parametrize("name", RECIPES)
def test_steps_go_on_from_links_that_are_laid_and_ruled_out_anywhere(name):
    random = Random(1)
    for one in made(name, 6):
        path = one.solution.path
        wrong = {link(a, b) for a in path for b in path if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1}
        position = Position(
            path=path[: random.randrange(4)],
            links=tuple(random.sample(sorted(links_of(path)), 4)),
            ruled_out=tuple(random.sample(sorted(wrong - links_of(path)), 4)),
        )
        replay(one.puzzle, path, position, game.steps(one.puzzle, position))


def test_a_link_is_ruled_out_only_where_a_later_step_looks():
    for _, steps in solved("hard"):
        for index, step in enumerate(steps):
            if (move := step.moves[0]).kind == "limit":
                assert any({move.cell, move.to}.intersection(later.cells) for later in steps[index + 1 :])


def test_a_chain_breaks_without_any_one_of_its_steps():
    tried = 0
    for one, steps in solved("hard"):
        known = set(), set()
        for step in steps:
            for index in range(1, len(step.chain) - 1):
                shorter = replace(step, chain=[*step.chain[:index], *step.chain[index + 1 :]])
                assert not follows(one.puzzle, shorter, *known)
                tried += 1
            known = after(step, *known)
    assert tried > 20


def test_few_steps_of_expert_are_reveals_and_the_feature_counts_them_for_every_twin():
    rules = [[step.rule for step in steps] for _, steps in solved("expert")]
    assert sum(one.count("reveal") for one in rules) <= 0.02 * sum(map(len, rules))
    (one, _), most = max(zip(solved("expert"), rules, strict=True), key=lambda both: both[1].count("reveal"))
    for twin in list(game.twins(one.puzzle))[1::5]:
        path, steps = check(twin).solution.path, game.steps(twin, Position())
        assert [step.rule for step in steps] == most
        assert game.solve_features(twin, check(twin).solution)["reveals"] == most.count("reveal") > 0
        replay(twin, path, Position(), steps)


def test_the_solver_finishes_with_reveals_when_its_rounds_are_spent():
    one, _ = next(both for both in solved("hard") if any(step.chain for step in both[1]))
    progress = Progress(Board(one.puzzle))
    solution = progress.board.links_of(links_of(one.solution.path))
    rules = {deduction.rule for deduction in deductions(progress, solution, rounds=0)}
    assert "reveal" in rules
    assert "what-if" not in rules
    assert progress.laid == solution


def phrases(blank):
    if isinstance(blank, Phrase):
        yield blank
        blank = list(blank.values.values())
    for one in blank if isinstance(blank, list) else ():
        yield from phrases(one)


def test_every_message_is_used_with_its_own_blanks():
    steps = [one for name in RECIPES for _, steps in solved(name) for s in steps for one in (s, *s.chain)]
    used = list(phrases([step.reason for step in steps]))
    assert {one.message for one in used} - set(COMMON_MESSAGES) == set(MESSAGES)
    for one in used:
        parts = Formatter().parse((COMMON_MESSAGES | MESSAGES)[one.message])
        assert {name for _, name, _, _ in parts if name} == set(one.values)


def test_play_takes_wrong_moves_such_as_a_loop():
    loop = [((0, 0), (0, 1)), ((0, 0), (1, 0)), ((0, 1), (1, 1)), ((1, 0), (1, 1))]
    position = game.play(SNAKE, Position(), [Move("link", cell, 1, to) for cell, to in loop])
    assert laid_links(position) == set(loop)


def test_every_mistake_is_given_with_its_cells():
    position = Position(
        path=((0, 0), (0, 1), (1, 1), (1, 2), (2, 2)),
        links=(((2, 1), (1, 1)), ((2, 0), (2, 1))),
        ruled_out=(((1, 0), (2, 0)), ((0, 0), (1, 0))),
    )
    found = game.mistakes(SNAKE, position)
    assert [list(one.cells) for one in found] == [[(1, 1)], [(2, 2)], [(1, 1), (2, 1)], [(1, 0), (2, 0)]]
    assert "a wall" in found[2].text
    assert game.hint(SNAKE, position) == found[0]


def test_links_alone_finish_a_board():
    position = Position(links=tuple(links_of(SNAKE_PATH)))
    assert game.is_solved(SNAKE, position)
    assert game.steps(SNAKE, position) == []


def test_a_board_without_one_solution_has_no_steps():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        game.steps(TWO_WAYS, Position())
