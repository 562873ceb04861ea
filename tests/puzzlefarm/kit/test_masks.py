from collections import Counter

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm.kit.draws import draws_for_try
from puzzlefarm.kit.masks import any_of, count_of, first_of, in_three, less_first

MASKS = st.integers(0, 2**63 - 1)


@numba.njit
def compiled(a, b, c, d):
    return first_of(a), count_of(a), less_first(a), in_three(a, b, c, d)


@numba.njit
def drawn(number, mask):
    return any_of(draws_for_try(np.uint64(1), number), mask)


@given(MASKS, MASKS, MASKS, MASKS)
def test_masks_behave_as_sets(a, b, c, d):
    members = [bit for bit in range(63) if a >> bit & 1]
    thrice = sum(1 << bit for bit in range(63) if sum(mask >> bit & 1 for mask in (a, b, c, d)) >= 3)
    expected = min(members, default=64), len(members), sum(1 << bit for bit in members[1:]), thrice
    assert compiled(a, b, c, d) == expected
    assert (first_of(a), count_of(a)) == expected[:2]


def test_every_member_is_drawn_about_as_often():
    counts = Counter(drawn(number, 1 | 1 << 31 | 1 << 62) for number in range(3000))
    assert set(counts) == {0, 31, 62}
    assert min(counts.values()) > 900
