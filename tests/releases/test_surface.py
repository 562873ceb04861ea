"""A program that was written against a release keeps working in every later one."""

import pytest

from tests.releases.surface import RELEASED, breaks, surface


def test_commands_options_keys_and_python_names_only_grow():
    assert list(breaks(RELEASED, surface())) == []


def test_what_has_been_added_is_recorded():
    assert surface() == RELEASED, "Run: python -m tests.releases.surface"


@pytest.mark.parametrize(
    ("today", "faults"),
    [
        (["a?", "b?", "c?"], 0),
        (["a"], 2),
        (["a", "b"], 1),
        (["a", "b?", "c"], 1),
        (["b?", "a"], 1),
    ],
)
def test_a_name_that_goes_moves_or_becomes_required_is_a_break(today, faults):
    released = {"python": {"names": {"f": ["a", "b?"]}}}
    assert len(list(breaks(released, {"python": {"names": {"f": today}}}))) == faults
