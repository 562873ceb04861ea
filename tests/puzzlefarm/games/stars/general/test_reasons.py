"""The general solver's steps follow from what their sentences say, and finish every sound board."""

from functools import cache, partial
from random import Random

import pytest

import puzzlefarm
from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.general.reasons import what_if
from puzzlefarm.games.stars.grades import TECHNIQUES, TIERS
from puzzlefarm.games.stars.model import Position
from puzzlefarm.games.stars.sentences import MESSAGES
from puzzlefarm.kit.levels import LEVELS
from tests.puzzlefarm.games.stars import plain
from tests.puzzlefarm.games.stars.general.proofs import Prover
from tests.puzzlefarm.games.stars.puzzles import TWO_STAR_RECIPES, board, damaged, generated, hint, walk

WITH_A_NEEDED_SQUARE = (
    "AAAAABBBC DAAAABBBC DDAAABBCC DDDAABBEE FFFFFFEEE FFGGHEEEE GGGGHHEEE GGGGGHIII GGGHHHIII"
)
RARE_CONTRADICTIONS = {
    "fit in fewer blocks of 2×2": (
        "AABBBBBBB AACBBBBDD ACCCBBDDD ACCEFFFDD GCEEEFFFD GGEEHFFFI GGEEHHIII HGGEHHHIH HHHHHHHHH",
        (5, 8),
    ),
    "the regions are bound to put 5 there": (
        "AABBBBBCC AABBDBBBC AADDDEECC FADDDEEGG FAFFFEEGG FFFFFFEEG FFHHEEEEG HFHHIIEII HHHHIIIII",
        (7, 5),
    ),
    "the regions can put at most 12 there": (
        "ABBBBCCCCC ABBBBCCDCC ABBBDCCECF GBBBDDDDFF EEBBBDDHHF "
        "EDBBIIHHHF EEEIIHHHGG EEEIIHHHGG EEEIJHHHGA EEJJJHHHGG",
        (1, 6),
    ),
    "There is no way to do that": (
        "ABBBCBBBDD AAAABBBDDD AECCCBCDDD CCCECCCDDD EECECCFDDD "
        "EEEECCFDDG CEEHHFFIGG EEHHHFIIGG JJGHHHIGGG JJJHHIIIGJ",
        (1, 9),
    ),
}


def refutation(words):
    rows, star = RARE_CONTRADICTIONS[words]
    return what_if(board(rows, 2), Position(), star)


@cache
def walks(name):
    return [Prover(sound.puzzle).checked_steps() for sound in generated(name, 6)]


def general_steps():
    walked = [step for name in TWO_STAR_RECIPES for steps, _ in walks(name) for step in steps]
    walked += Prover(board(WITH_A_NEEDED_SQUARE, 2)).checked_steps()[0]
    return walked + [refutation(words) for words in RARE_CONTRADICTIONS]


@pytest.mark.slow
@pytest.mark.parametrize("name", TWO_STAR_RECIPES)
def test_steps_finish_the_board_with_the_techniques_of_its_level(name):
    for sound, (steps, stars) in zip(generated(name, 6), walks(name), strict=True):
        assert stars == sound.solution.stars
        assert LEVELS[max(TIERS[TECHNIQUES.index(step.rule)] for step in steps)] == name.removeprefix("two-")


@pytest.mark.slow
def test_every_technique_is_among_the_steps_that_were_checked():
    assert {one.rule for step in general_steps() for one in (step, *step.chain)} >= set(TECHNIQUES)


@pytest.mark.parametrize("words", RARE_CONTRADICTIONS)
def test_a_what_if_can_end_at_a_band(words):
    step, puzzle = refutation(words), board(RARE_CONTRADICTIONS[words][0], 2)
    assert words in step.chain[-1].reason.in_words(MESSAGES)
    Prover(puzzle).after(plain.Marked.blank(puzzle.regions, 2), step)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two-hard", "two-expert"])
def test_steps_start_from_any_position_without_mistakes(name):
    random = Random(1)
    for sound in generated(name, 6):
        stars = sound.solution.stars
        others = sorted(plain.Marked.blank(sound.puzzle.regions, 2).open - set(stars))
        start = random.sample(stars, random.randrange(3)), random.sample(others, 8)
        assert Prover(sound.puzzle).checked_steps(*start)[1] == stars


@pytest.mark.slow
def test_no_step_removes_a_true_possibility():
    random, checked = Random(2), 0
    for sound in generated("two-hard", 30, size=9):
        puzzle = damaged(sound.puzzle, random)
        solutions = [set(one) for one in plain.solutions(puzzle.regions, 2)]
        for step in Prover(puzzle).checked_steps()[0] if len(solutions) > 1 else ():
            checked += 1
            assert all(
                (move.cell in one) == (move.kind == "place") for move in step.moves for one in solutions
            )
    assert checked > 20


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes"), [("two-hard", {}), ("hard", {"beyond_groups": "what-if"})])
def test_following_hints_reaches_the_solution(name, changes):
    [sound] = generated(name, 1, **changes)
    stars = [cell for step in walk(partial(hint, sound.puzzle)) for cell in step.details["stars"]]
    assert sorted(stars) == sound.record.solution["stars"]
    assert puzzlefarm.solve(sound.record).solved


def test_a_board_is_not_solved_until_every_unit_has_all_its_stars():
    sound = generated("two-easy", 6)[0]
    assert not game.is_solved(sound.puzzle, Position(stars=sound.solution.stars[::2]))
    assert game.is_solved(sound.puzzle, Position(stars=sound.solution.stars))
