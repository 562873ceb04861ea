import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm.passwords import without_passwords


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("redis://:hunter2@host:6379/0", "redis://:***@host:6379/0"),
        ("at postgresql://me:hun@ter/2@host/db: no", "at postgresql://me:***@host/db: no"),
        (
            "postgresql://host/db?password=hunter2&sslmode=require",
            "postgresql://host/db?password=***&sslmode=require",
        ),
        ("http://127.0.0.1:9400/ and me@example.org", "http://127.0.0.1:9400/ and me@example.org"),
    ],
)
def test_only_passwords_are_hidden(text, shown):
    assert without_passwords(text) == shown


@given(st.lists(st.sampled_from(["://", ":", "/", "@", " ", "a", "PASSWORD@HOST"]), max_size=12).map("".join))
def test_it_hides_what_the_plain_pattern_does(text):
    assert without_passwords(text) == re.sub(r"(://[^\s:/@]*:)(?!PASSWORD@HOST)\S*(?=@)", r"\1***", text)


@pytest.mark.parametrize("piece", ["://:", "://a", "a", " ", "password"])
def test_a_text_that_would_take_hours_in_quadratic_time_comes_through(piece):
    text = piece * 1_000_000
    assert without_passwords(f"{text} redis://:hunter2@host") == f"{text} redis://:***@host"
