from collections import Counter

import numba
import numpy as np
import pytest

from puzzlefarm.kit.bits import only
from puzzlefarm.kit.draws import any_member, below, draws_for_try
from puzzlefarm.stream import Stream, streams_of

BOUNDS = (1, 2, 7, 49, 1000, 2**31, 2**32) * 3


@numba.njit
def drawn(key, number, bounds):
    draws = draws_for_try(key, number)
    return [below(draws, bound) for bound in bounds]


@numba.njit
def picked(key, count):
    draws = draws_for_try(key, 0)
    return [any_member(draws, only(0) | only(64) | only(127)) for _ in range(count)]


@pytest.mark.parametrize("stream", [Stream(0), Stream(2**64 - 1), Stream.of("game", "recipe", 2**63 - 1)])
@pytest.mark.parametrize("number", [0, 1, 999_999])
def test_a_kernel_draws_what_python_draws(stream, number):
    draws = stream.for_try(number)
    assert drawn(np.uint64(stream.key), number, np.array(BOUNDS)) == [draws.below(bound) for bound in BOUNDS]


def test_each_member_of_a_set_is_picked_about_as_often():
    counts = Counter(picked(np.uint64(5), 3000))
    assert set(counts) == {0, 64, 127}
    assert min(counts.values()) > 900


@pytest.mark.parametrize("seeds", [range(0), range(7, 520), range(2**63 - 1100, 2**63), range(0, 3000, 2)])
def test_streams_that_are_mixed_in_arrays_are_those_of_their_seeds(seeds):
    assert list(streams_of("game", "recipe", seeds)) == [Stream.of("game", "recipe", seed) for seed in seeds]
