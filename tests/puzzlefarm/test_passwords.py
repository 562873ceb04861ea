import pytest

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
