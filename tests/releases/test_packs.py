"""An app that reads a release's packs can read every later one's, and a shipped pack can be built on."""

import json

import pytest

from tests.publishing.packing import VALIDATOR, packed
from tests.releases.banks import FOLDER
from tests.releases.frozen import holds, load


def pack_of(name):
    return json.loads((FOLDER / f"pack-{name}.json").read_bytes())


def paths_in(value, path=""):
    """Yield the path and the type of each value. The keys of sentences and their blanks are a game's own."""
    yield path, type(value)
    if isinstance(value, dict) and not path.endswith((".messages", ".values")):
        for key, one in value.items():
            yield from paths_in(one, f"{path}.{key}")
    elif isinstance(value, list):
        for one in value:
            yield from paths_in(one, f"{path}[]")


@pytest.mark.parametrize("name", [file.stem.removeprefix("pack-") for file in sorted(FOLDER.glob("pack-*"))])
def test_a_released_pack_keeps_to_todays_schema(name):
    VALIDATOR.validate(pack_of(name))


def test_a_bank_of_format_0003_gives_the_pack_that_it_gave_with_no_changes_since(cli, tmp_path):
    load(FOLDER / "bank-0003.sqlite", tmp_path / "puzzlefarm.db")
    pack, then = packed(cli, f"--since {FOLDER}/pack-0003.json"), pack_of("0003")
    assert holds(pack, then)
    assert (pack["since"], pack["changes"]) == (then["version"], [])


def test_a_bank_of_format_0004_gives_the_same_changes_and_steps_of_the_same_form(cli, tmp_path):
    load(FOLDER / "bank-0004.sqlite", tmp_path / "puzzlefarm.db")
    pack, then = packed(cli, f"--steps --since {FOLDER}/pack-0004.json"), pack_of("0004-later")
    assert then["changes"]
    assert set(paths_in(pack)) >= set(paths_in(then))
    # A later release may explain a puzzle better, and the hash covers the steps.
    del then["sha256"], then["messages"]
    for record in then["puzzles"]:
        del record["steps"]
    assert holds(pack, then)
