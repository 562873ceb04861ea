"""Checks the assignment of puzzles to levels, partly against a brute-force search of random cases."""

from collections import Counter
from itertools import groupby, pairwise, permutations
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm_publishing.editing.transaction import Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.assign import Level, Shortfall, assign_puzzles

GAME = load_game("sums")


def offers_of(**scores):
    return {
        recipe: [
            Offer(Candidate(f"{recipe}{n}", recipe, n, None, "", "", "", None, score, f"{recipe}{n}", None))
            for n, score in enumerate(some)
        ]
        for recipe, some in scores.items()
    }


def chosen_scores(levels, offers):
    chosen = assign_puzzles(levels, offers, UniqueSet(GAME, GAME.about.rules(), [], []))
    assert len({offer.candidate.id for offer in chosen.values()}) == len(chosen)
    assert all(offer.candidate.recipe in level.recipes for level, offer in chosen.items())
    return [chosen[level].candidate.score if level.kept is None else level.kept for level in levels]


def is_valid_ladder(levels, scores):
    chapters = [
        [score for _, score in one]
        for _, one in groupby(zip(levels, scores, strict=True), lambda it: it[0].chapter)
    ]
    return (
        all(a <= b for a, b in pairwise(scores))
        and all(len(one) == 1 or one[-1] > one[0] for one in chapters)
        and all(
            level.bounds[0] <= score <= level.bounds[1] for level, score in zip(levels, scores, strict=True)
        )
    )


def levels_of(*chapters):
    """Build open levels. Each chapter is given as (length, recipes) or (length, recipes, bounds)."""
    each = [(str(number), *rest) for number, (length, *rest) in enumerate(chapters) for _ in range(length)]
    return [
        Level(number, name, None, tuple(recipes), *bounds)
        for number, (name, recipes, *bounds) in enumerate(each, 1)
    ]


SCORES = st.lists(st.integers(0, 6), max_size=4)
BOUNDS = st.tuples(st.just(-inf) | st.integers(0, 3), st.just(inf) | st.integers(3, 6))
CHAPTERS = st.lists(
    st.tuples(st.integers(1, 2), st.sampled_from(["a", "b", "ab"]), BOUNDS), min_size=1, max_size=2
)


@pytest.mark.slow
@settings(max_examples=400)
@given(SCORES, SCORES, CHAPTERS)
def test_a_ladder_is_found_exactly_when_one_exists(a, b, chapters):
    levels, offers = levels_of(*chapters), offers_of(a=a, b=b)
    exists = any(
        all(one.candidate.recipe in level.recipes for one, level in zip(choice, levels, strict=True))
        and is_valid_ladder(levels, [one.candidate.score for one in choice])
        for choice in permutations(offers["a"] + offers["b"], len(levels))
    )
    if exists:
        assert is_valid_ladder(levels, chosen_scores(levels, offers))
    else:
        with pytest.raises(Shortfall):
            chosen_scores(levels, offers)


@given(
    st.randoms(use_true_random=True), st.lists(st.integers(2, 9), min_size=1, max_size=4), st.integers(8, 300)
)
def test_open_levels_between_kept_ones_keep_the_rules(random, lengths, top):
    levels = levels_of(*((length, "ab") for length in lengths))
    offers = offers_of(a=list(range(top)) * 9, b=[random.randrange(top) for _ in range(50)])
    first = chosen_scores(levels, offers)
    mixed = [
        one if random.random() < 0.4 else Level(one.number, one.chapter, score)
        for one, score in zip(levels, first, strict=True)
    ]
    assert is_valid_ladder(levels, first)
    assert is_valid_ladder(mixed, chosen_scores(mixed, offers))


def test_the_climb_is_even_though_most_offers_have_one_score():
    offers = offers_of(a=[50] * 150 + list(range(0, 100, 3)))
    scores = chosen_scores(levels_of((6, "a"), (6, "a")), offers)
    assert (scores[0], scores[-1]) == (0, 99)
    assert all(3 <= b - a <= 12 for a, b in pairwise(scores)), scores


def test_with_few_scores_each_comes_equally_often():
    scores = chosen_scores(levels_of((10, "a"), (20, "a")), offers_of(a=[1] * 90 + list(range(1, 7)) * 9))
    assert Counter(scores) == dict.fromkeys(range(1, 7), 5)


def test_each_chapter_climbs_through_its_own_scores_however_far_apart_they_lie():
    offers = offers_of(a=range(10), b=range(1000, 9001, 1000))
    assert chosen_scores(levels_of((4, "a"), (3, "b")), offers) == [0, 3, 6, 9, 1000, 5000, 9000]
