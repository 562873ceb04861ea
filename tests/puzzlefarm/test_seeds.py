from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm.errors import BadInput
from puzzlefarm.seeds import code_of, parse_range, seed_of_code, seed_of_date, seed_of_digits


@pytest.mark.parametrize(
    ("code", "seed"), [("222222", 0), ("222232", 32), ("ZZZZZZ", 2**30 - 1), ("22-22 2e", 12)]
)
def test_a_code_is_a_seed_in_base_32(code, seed):
    assert seed_of_code(code) == seed


@given(st.integers(0, 2**63 - 1))
def test_any_seed_survives_its_digits(seed):
    assert seed_of_digits(code_of(seed)) == seed


@pytest.mark.parametrize("digit", "0O1Ioi")
def test_a_code_with_a_confusable_digit_says_why(digit):
    with pytest.raises(BadInput, match="never use 0, O, 1 or I"):
        seed_of_code(f"K7MP2{digit}")


def test_a_date_has_1024_seeds_of_its_own():
    assert seed_of_date(date(1970, 1, 1)) == 2**40
    assert seed_of_date(date(2027, 1, 31), skip=3) == 2**40 + 1024 * 20849 + 3
    with pytest.raises(BadInput, match="0 to 1023"):
        seed_of_date(date(2027, 1, 31), skip=1024)


def test_a_range_may_end_with_the_highest_seed():
    assert parse_range(f"{2**63 - 2}:{2**63}")[-1] == 2**63 - 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9:3", "backwards"),
        ("4:4", "empty"),
        ("-1:3", "not a range"),
        ("7", "not a range"),
        (f"0:{2**63 + 1}", "from 0 to"),
    ],
)
def test_a_bad_range_names_its_fault(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_range(text)
