import json

import pytest
from jsonschema import Draft202012Validator

from puzzlefarm_publishing.pack_schema import MOVES, schema_text
from puzzlefarm_publishing.packs import SCHEMA_FILE
from tests.publishing.packing import VALIDATOR, calendar_with_steps
from tests.shell import GAMES, ROOT


def test_the_schema_is_current():
    assert list(MOVES) == GAMES
    assert SCHEMA_FILE.read_text() == schema_text(), "Run `python -m puzzlefarm_publishing.pack_schema`."
    Draft202012Validator.check_schema(VALIDATOR.schema)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_games_pack_and_positions_have_its_types_and_no_other_games(cli, game):
    pack = calendar_with_steps(cli, game, "six-fish" if game == "seiche" else "hard")
    position = VALIDATOR.evolve(schema={"$ref": f"#/$defs/{game.title()}Position"})
    for step in cli("solve pack.json").json()["steps"]:
        position.validate(step["position"])
    assert not position.is_valid({key: [0.5] for key in step["position"]})
    pack["puzzles"][0]["steps"][1:] = []
    assert not any(VALIDATOR.is_valid(pack | {"game": other}) for other in GAMES if other != game)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "wrong"),
    [
        (["puzzle"], {"grid": ["...."] * 4}),
        (["puzzle", "fish"], "two"),
        (["puzzle", "ripples", 0], [1, 2]),
        (["solution"], {}),
        (["solution", "fish", 0], [1, 2, 3]),
        (["steps", 0, "cells"], [3]),
        (["steps", 0, "values"], {"row": "first"}),
        (["steps", 0, "chain"], [{"rule": "suppose"}]),
        (["steps", 0, "moves"], [{"kind": "place", "cell": [0, 0], "value": "star"}]),
        (["steps", 0, "moves"], [{"kind": "tap", "cell": [0, 0], "value": "fish"}]),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(cli, path, wrong):
    pack = calendar_with_steps(cli, "seiche", "two-fish")
    holder = pack["puzzles"][0]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = wrong
    assert not VALIDATOR.is_valid(pack)


@pytest.mark.parametrize("game", GAMES)
def test_released_puzzles_are_valid(game):
    banks = [json.loads(file.read_text()) for file in ROOT.glob("tests/releases/bank-*.json")]
    records = [
        record for bank in banks for record in bank["live"] + bank["quarantined"] if record["game"] == game
    ]
    assert records
    for record in records:
        VALIDATOR.evolve(schema={"$ref": f"#/$defs/{game.title()}Record"}).validate(record)
