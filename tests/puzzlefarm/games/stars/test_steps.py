from functools import cache
from itertools import combinations
from random import Random

import pytest

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.model import Position
from puzzlefarm.games.stars.sentences import MESSAGES
from puzzlefarm.steps import Move
from tests.puzzlefarm.games.messages import assert_every_message_is_used_with_just_its_blanks
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.general.test_reasons import general_steps
from tests.puzzlefarm.games.stars.puzzles import RECIPES, generated, hint, stripes


def open_in(rows, stars, empty):
    every = set().union(*plain.units(rows)[0])
    return {cell for cell in every - empty if not any(plain.clash(rows, cell, star) for star in stars)}


def cells_of(step, kind):
    return {move.cell for move in step.moves if (move.kind, move.value) == (kind, "star")}


def follows(rows, step, open_):
    """Return whether the step's moves follow from its cells, given which squares are open."""
    across, down, regions = plain.units(rows)
    named, crossed = set(step.cells), cells_of(step, "rule-out")
    if step.rule == "last-square":
        return named in across + down + regions and named & open_ == cells_of(step, "place")
    if step.rule == "blocking-square":
        return set(step.chain[-1].cells) & open_ == named and all(
            plain.clash(rows, cell, one) and cell != one for cell in crossed for one in named
        )
    for lines in across, down:
        kinds = (regions, lines) if "region" in step.rule else (lines, regions)
        units, within = ([unit for unit in kind if unit & named] for kind in kinds)
        if (
            len(units) == len(within)
            and (len(units) > 1) == step.rule.endswith("group")
            and set().union(*units) & open_ == named
            and set().union(*within) & open_ - named == crossed
        ):
            return True
    return False


def assert_chain_is_sound_and_shortest(rows, step, open_):
    first, *links, last = step.chain
    [star] = cells_of(first, "place")
    assert (first.rule, cells_of(step, "rule-out"), list(last.moves)) == ("suppose", {star}, [])
    kinds = dict(zip(("row", "column", "region"), plain.units(rows), strict=True))
    assert set(last.cells) in kinds[last.rule.removeprefix("stars-in-each-")]
    reach = {
        "no-touching": [{cell for cell in open_ if max(abs(cell[0] - star[0]), abs(cell[1] - star[1])) == 1}],
        "full-unit": [unit for kind in kinds.values() for unit in kind if star in unit],
    }
    left = set(step.cells)
    for link in links:
        crossed = cells_of(link, "rule-out")
        assert link.cells == [star]
        assert any(set() < crossed <= squares & left for squares in reach[link.rule])
        left -= crossed
    assert not left
    for fewer in combinations(reach["no-touching"] + reach["full-unit"], len(links) - 1):
        assert set(step.cells).difference(*fewer)


def replayed(sound, stars=frozenset(), empty=frozenset()):
    """Check each step, and return it with the squares that were open before it."""
    puzzle, rows, seen = sound.puzzle, sound.puzzle.regions, []
    position = Position(stars=tuple(stars), empty=tuple(empty))
    for step in game.steps(puzzle, position):
        open_ = open_in(rows, stars, empty)
        assert set() < {move.cell for move in step.moves} <= open_
        assert follows(rows, step, open_)
        assert bool(step.chain) == (step.rule == "blocking-square")
        if step.chain:
            assert_chain_is_sound_and_shortest(rows, step, open_)
        seen.append((step, open_))
        stars, empty = stars | cells_of(step, "place"), empty | cells_of(step, "rule-out")
        position = game.play(puzzle, position, step.moves)
        assert position == Position(stars=tuple(stars), empty=tuple(empty))
    assert position.stars == sound.solution.stars
    assert not empty & stars
    assert game.is_solved(puzzle, position)
    return seen


@cache
def walks(name):
    return [(sound.puzzle, replayed(sound)) for sound in generated(name, 25)]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_steps_follow_one_from_another_and_finish_the_board(name):
    for sound, (_, walk) in zip(generated(name, 25), walks(name), strict=True):
        assert any(step.rule.endswith("group") for step, _ in walk) == bool(sound.record.grade["group"])


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_steps_start_from_any_position_without_mistakes(name):
    random = Random(1)
    for sound in generated(name, 25):
        stars = sound.solution.stars
        others = sorted(open_in(sound.puzzle.regions, (), set(stars)))
        assert replayed(sound, set(random.sample(stars, random.randrange(2))), set(random.sample(others, 8)))


def test_every_step_that_crosses_out_is_needed_before_the_next_star():
    for puzzle, walk in walks("expert"):
        for index, (step, _) in enumerate(walk):
            if restored := cells_of(step, "rule-out"):
                units = [unit for kind in plain.units(puzzle.regions) for unit in kind]
                needed = False
                for later, open_ in walk[index + 1 :]:
                    named = set(later.cells) & open_
                    needed |= any(unit & restored and set() < unit & open_ <= named for unit in units)
                    if later.rule == "last-square":
                        break
                assert needed


def test_a_hint_is_the_first_step():
    for puzzle, [(step, _), *_] in walks("hard"):
        given = hint(puzzle)
        assert (given.rule, given.text) == (step.rule, step.reason.in_words(MESSAGES))
        assert given.details["stars"] + given.details["empty"] == [list(move.cell) for move in step.moves]


@pytest.mark.slow
def test_every_message_is_used_with_just_its_blanks():
    steps = [step for name in RECIPES for _, walk in walks(name) for step, _ in walk]
    assert_every_message_is_used_with_just_its_blanks(MESSAGES, steps + general_steps())


def test_every_wrong_star_and_cross_is_a_mistake():
    sound = generated("easy", 25)[0]
    a, b, c, *_ = sound.solution.stars
    wrong = (3, a[1]), (4, a[1])
    position = Position(stars=(a, *wrong), empty=(b, c, (5, a[1])))
    assert [one.cells for one in game.mistakes(sound.puzzle, position)] == [[cell] for cell in (*wrong, b, c)]


def test_a_move_replaces_the_mark_of_its_square():
    moves = [Move("place", (0, 0), "star"), Move("rule-out", (1, 1), "star")]
    after = game.play(stripes(4), Position(stars=((1, 1),), empty=((0, 0),)), moves)
    assert after == Position(stars=((0, 0),), empty=((1, 1),))


def test_a_board_with_two_solutions_has_no_steps():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        game.steps(stripes(4), Position())
