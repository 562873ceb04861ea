from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlefarm.errors import BadInput
from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Puzzle, Rules, Solution
from puzzlefarm.models import parse
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import LOOSE, RULES, made, pond

CROSSING = pond(1, (3, 2, 1), (3, 4, 1))
LATTICE = pond(16, *[(r, c, 1) for r in (1, 4, 7, 10) for c in (1, 4, 7, 10)], water=("." * 11,) * 11)


@cache
def sound_ponds():
    samples = [
        *made(seeds=20),
        *made("three-fish", 10),
        *made("six-fish-island", 5),
        *made(seeds=5, width=11, height=11),
        *made(seeds=10, rules=LOOSE, width=5, height=4, fish=4),
    ]
    return [one.puzzle for one in samples]


@st.composite
def damaged_ponds(draw):
    damaged = draw(st.sampled_from(sound_ponds())).to_dict()
    layout, ripples = plain.layouts(damaged, 1)[0], damaged["ripples"]
    for damage in draw(
        st.lists(st.sampled_from(["drop", "add", "fit", "resize", "count", "bank"]), max_size=3)
    ):
        row, column = draw(st.sampled_from(sorted(plain.water(damaged))))
        if damage == "drop" and ripples:
            ripples.pop(draw(st.integers(0, len(ripples) - 1)))
        elif damage == "add":
            ripples.append([row, column, draw(st.integers(1, 20))])
        elif damage == "fit":
            ripples.append([row, column, min(plain.distance((row, column), fish) for fish in layout) or 1])
        elif damage == "resize" and ripples:
            ripples[draw(st.integers(0, len(ripples) - 1))][2] = draw(st.integers(1, 4))
        elif damage == "count":
            damaged["fish"] = max(1, damaged["fish"] + draw(st.sampled_from([-1, 1])))
        elif damage == "bank" and all(ripple[:2] != [row, column] for ripple in ripples):
            line = damaged["water"][row]
            damaged["water"][row] = f"{line[:column]}#{line[column + 1 :]}"
    return damaged


@pytest.mark.slow
@settings(max_examples=300)
@given(damaged_ponds(), st.sampled_from([RULES, Rules(max_rings=6, min_ring_share=0.75, fish_gap=3)]))
def test_the_plain_checker_agrees_on_damaged_ponds(damaged, rules):
    finding = game.check(parse(Puzzle, damaged, "Puzzle"), rules, None, 50)
    layouts = plain.layouts(damaged, 50)
    assert set(finding.problems) == plain.problems(damaged, rules)
    assert finding.solutions == len(layouts)
    assert finding.grade == (plain.grade(damaged) if len(layouts) == 1 else None)
    assert bool(finding.message) == bool(finding.problems)
    if 1 < len(layouts) < 50:
        assert finding.solution != finding.rival
        assert {frozenset(finding.solution.fish), frozenset(finding.rival.fish)} <= set(layouts)


def test_one_layout_that_the_reader_cannot_find_needs_guessing():
    guess = pond(6, (2, 1, 2), (2, 2, 3), (2, 5, 2), (3, 0, 2), (3, 6, 2), (4, 3, 1), (5, 3, 1), (5, 4, 1))
    finding = game.check(guess, RULES, None, 2)
    assert set(finding.problems) == plain.problems(guess.to_dict(), RULES) == {"needs-guessing"}
    assert (finding.solutions, finding.grade) == (1, None)


def test_the_grade_is_the_same_under_every_motion():
    for puzzle in sound_ponds():
        grades = [game.check(twin, LOOSE, None, 2).grade for twin in game.twins(puzzle)]
        assert grades == [plain.grade(puzzle.to_dict())] * 4


def test_the_order_of_ripples_and_of_fish_means_nothing():
    [one] = made()
    assert pond(6, *reversed(one.puzzle.ripples)) == one.puzzle
    assert Solution(fish=one.solution.fish[::-1]) == one.solution


@pytest.mark.parametrize("fish", [(), ((2, 2),), ((3, 3), (3, 3)), ((-1, 99),)])
def test_a_claim_that_is_not_the_layout_is_a_wrong_solution(fish):
    finding = game.check(CROSSING, RULES, Solution(fish=fish), 2)
    assert (finding.problems, finding.solution.fish) == (("wrong-solution",), ((3, 3),))


def test_a_claim_among_many_layouts_is_wrong_only_if_it_does_not_fit():
    lone_ring = pond(1, (3, 3, 1))
    for cell in [(2, 3), (3, 2), (3, 4), (4, 3)]:
        finding = game.check(lone_ring, RULES, Solution(fish=(cell,)), 2)
        assert finding.problems == ("many-solutions",)
        assert finding.rival.fish != (cell,)
    for cell in [(3, 3), (0, 0), (30, 0)]:
        assert "wrong-solution" in game.check(lone_ring, RULES, Solution(fish=(cell,)), 2).problems


def test_a_spare_ring_is_named():
    finding = game.check(pond(1, *CROSSING.ripples, (1, 3, 2)), RULES, None, 2)
    assert finding.problems == ("spare-ring",)
    assert "[1, 3, 2]" in finding.message


@pytest.mark.parametrize(("most", "counted"), [(1, 1), (2, 2), (1000, 1000), (5000, 4**6)])
def test_layouts_are_counted_up_to_the_limit_asked_for(most, counted):
    apart = pond(6, *[(r, c, 1) for r in (1, 4) for c in (1, 4, 7)], water=("." * 9,) * 6)
    finding = game.check(apart, RULES, None, most)
    assert (finding.solutions, finding.problems) == (counted, ("many-solutions",))


def test_a_count_that_takes_too_many_steps_is_given_up():
    finding = game.check(LATTICE, LOOSE, None, 10**30)
    assert (finding.solutions, finding.problems) == (None, ("many-solutions", "step-limit"))


def test_a_pond_with_no_ripples_has_no_solution():
    assert game.check(pond(1), RULES, None, 2).problems == ("no-solution",)


@pytest.mark.parametrize(("share", "clipped"), [(0.6, False), (0.601, True)])
def test_a_ring_with_exactly_the_least_share_counts(share, clipped):
    twelve_of_twenty = pond(1, (1, 5, 5), water=("." * 11,) * 6)
    assert plain.ring_share(twelve_of_twenty.to_dict(), (1, 5, 5)) * 20 == 12
    finding = game.check(twelve_of_twenty, Rules(min_ring_share=share), None, 2)
    assert ("clipped-ring" in finding.problems) == clipped


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"water": ["....", "....", ".....", "...."]}, "row 3 has 5 tiles"),
        ({"water": []}, "4 to 11 tiles"),
        ({"water": ["." * 12] * 7}, "not 7×12"),
        ({"water": ["...o"] * 4}, "not 'o'"),
        ({"water": ["..#...."] * 7}, "on the bank"),
        ({"ripples": [[7, 0, 1]]}, "off the board"),
        ({"ripples": [[0, -1, 1]]}, "off the board"),
        ({"ripples": [[0, 0, 0]]}, "radius from 1 to 20"),
        ({"ripples": [[0, 0, 10**30]]}, "radius from 1 to 20"),
        ({"ripples": [[0, 0, 1]] * 122}, "at most 121"),
        ({"fish": 0}, "fish should be greater"),
        ({"fish": 122}, "fish should be less"),
    ],
)
def test_a_malformed_pond_is_refused_with_its_fault(change, words):
    with pytest.raises(BadInput, match=words):
        parse(Puzzle, CROSSING.to_dict() | change, "Puzzle")
