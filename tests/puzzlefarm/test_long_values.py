"""Settings, recipes and share codes of absurd length get a message, and never a hang or a traceback."""

import pytest

import puzzlefarm
from puzzlefarm.catalog import load_game
from puzzlefarm.errors import BadInput
from puzzlefarm.files.toml import read_toml
from puzzlefarm.recipes import definitions, parse_value
from puzzlefarm.share_codes import parse_share


@pytest.mark.parametrize("part", ["a", ' "a\\"." ', "'.'\t"])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "value = {{ {} = 1 }}"])
def test_a_dotted_key_has_at_most_32_parts(tmp_path, part, line):
    file = tmp_path / "file.toml"
    file.write_text(line.format(".".join([part] * 32)))
    assert read_toml(file)
    file.write_text(line.format(".".join([part] * 33)))
    with pytest.raises(BadInput, match="limit of 32 parts"):
        read_toml(file)


def test_the_dots_of_a_mask_are_no_key():
    assert parse_value(str(["." * 11, ".#" * 5] * 50)) == ["." * 11, ".#" * 5] * 50


def test_a_value_with_too_deep_a_key_is_bare_text():
    text = "{" + "a." * 40 + "a = 1}"
    assert parse_value(text) == text


def test_recipes_may_extend_each_other_to_any_depth():
    tables = {f"r{n}": {"extends": f"r{n + 1}"} for n in range(1500)}
    known = definitions(load_game("sums"), tables | {"r1500": {"extends": "plenty", "note": "last"}})
    assert (known["r0"].base, known["r0"].changes) == ("plenty", {"note": "last"})


def test_a_share_code_with_thousands_of_digits_is_refused():
    with pytest.raises(BadInput, match="past the last seed"):
        parse_share(f"sums:plenty:{'Z' * 3500}:6c441f")


def test_a_verdict_does_not_echo_a_huge_value():
    huge, puzzle = 10**4000, {"shape": [".."], "lines": [[[0, 0], [0, 1]]]}
    for record, cause in [
        ({"game": "lines", "puzzle": puzzle | {"lines": [[[0, huge], [0, 1]]]}}, "off the board"),
        ({"game": "lines", "puzzle": puzzle, "solution": {"order": [huge]}}, "names line"),
        ({"game": "x" * 4000}, "Unknown game"),
    ]:
        verdict = puzzlefarm.check(record)
        assert cause in verdict.message
        assert len(str(verdict.to_dict())) < 500
