import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm_monitoring.tokens import Access, Tokens

WRITE, READ = "w" * 16, "r" * 40
BOTH = Tokens({"PUZZLEFARM_TOKEN": f"{WRITE}\n", "PUZZLEFARM_READ_TOKEN": READ})


@pytest.mark.parametrize(
    ("header", "access"),
    [
        (f"Bearer {WRITE}", Access.WRITE),
        (f"bearer  {READ} ", Access.READ),
        (f"Bearer {WRITE}w", Access.NONE),
        (f"Bearer {WRITE[:-1]}", Access.NONE),
        (f"Basic {WRITE}", Access.NONE),
        (WRITE, Access.NONE),
        ("Bearer é\0\ud800", Access.NONE),
        ("Bearer", Access.NONE),
        (None, Access.NONE),
    ],
)
def test_a_header_opens_only_what_its_token_does(header, access):
    assert BOTH.access_of_header(header) is access


def test_any_bytes_can_be_compared():
    assert (BOTH.access_of(READ.encode()), BOTH.access_of(b"\xff\0")) == (Access.READ, Access.NONE)


def test_an_empty_variable_is_no_token():
    tokens = Tokens({"PUZZLEFARM_TOKEN": "", "PUZZLEFARM_READ_TOKEN": " "})
    assert (tokens.are_set, BOTH.are_set) == (False, True)
    assert tokens.access_of("") is tokens.access_of_header("Bearer ") is Access.NONE


@pytest.mark.parametrize("variable", ["PUZZLEFARM_TOKEN", "PUZZLEFARM_READ_TOKEN"])
@pytest.mark.parametrize("token", ["z" * 15, "zzzzzzzzzz\nzzzzzzzzzz", "zzzzzzzzzzzzzzzzé"])
def test_a_bad_token_is_refused_without_being_shown(variable, token):
    with pytest.raises(BadInput, match=f"{variable} is too short") as refusal:
        Tokens({variable: token})
    assert "zzz" not in str(refusal.value)


def test_the_read_token_must_differ_from_the_other():
    with pytest.raises(BadInput, match="is the same as"):
        Tokens({"PUZZLEFARM_TOKEN": WRITE, "PUZZLEFARM_READ_TOKEN": WRITE})


def test_no_token_is_kept():
    assert WRITE not in repr(vars(BOTH))
