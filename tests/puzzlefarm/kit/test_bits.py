from itertools import product

import numba
import pytest

from puzzlefarm.kit.bits import (
    as_words,
    bits_at,
    capacity,
    less_lowest,
    lowest,
    members,
    none_of,
    nothing,
    only,
    several,
    size,
)

EVERYTHING = (1 << 128) - 1
SETS = [0, 1, 0b1010, 1 << 63, 1 << 64, 3 << 63, 1 << 127, 1 << 127 | 1, (1 << 64) - 1, EVERYTHING]


@numba.njit
def combined(words):
    a, b = bits_at(words, 0), bits_at(words, 1)
    return a & b, a | b, a ^ b, ~a, a == b, a != b, bool(a), not a


@numba.njit
def described(words):
    bits, rebuilt, listed = bits_at(words, 0), nothing(), []
    for member in members(bits):
        listed.append(member)
        rebuilt |= only(member)
    return listed, rebuilt, size(bits), lowest(bits), less_lowest(bits), several(bits)


def test_operators_work_across_both_words():
    for a, b in product(SETS, repeat=2):
        assert combined(as_words([a, b])) == (
            a & b,
            a | b,
            a ^ b,
            EVERYTHING ^ a,
            a == b,
            a != b,
            a > 0,
            a == 0,
        )


@pytest.mark.parametrize("bits", SETS)
@pytest.mark.parametrize("describe", [described, described.py_func], ids=["kernel", "python"])
def test_members_are_listed_counted_and_rebuilt(bits, describe, monkeypatch):
    if describe is described.py_func:
        monkeypatch.setitem(describe.__globals__, "bits_at", bits_at.py_func)
    listed = [member for member in range(128) if bits >> member & 1]
    rest = sum(1 << member for member in listed[1:])
    assert describe(as_words([bits])) == (
        listed,
        bits,
        len(listed),
        min(listed, default=128),
        rest,
        bool(rest),
    )


def test_a_set_does_not_mix_with_a_number_in_a_kernel():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda: only(3) & 1)()


WORD = (1 << 64) - 1
NARROW_SETS = [bits for bits in SETS if bits <= WORD]


def test_narrow_sets_work_in_the_same_kernels_as_wide_ones():
    for a, b in product(NARROW_SETS, repeat=2):
        wide = combined(as_words([a, b]))
        assert combined(as_words([a, b], narrow=True)) == (*wide[:3], WORD ^ a, *wide[4:])
    for bits in filter(None, NARROW_SETS):
        assert described(as_words([bits], narrow=True)) == described(as_words([bits]))


def test_a_wide_set_becomes_narrow_beside_a_narrow_one():
    @numba.njit
    def joined(words):
        bits = none_of(bits_at(words, 0)) | only(3) | only(70)
        return bits, capacity(bits), lowest(none_of(bits))

    assert joined(as_words([1], narrow=True)) == (8, 64, 64)
    assert joined(as_words([1])) == (8 | 1 << 70, 128, 128)
