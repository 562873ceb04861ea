"""Writes each built-in game's types into `pack.schema.json`, from the game's models.

After a change to a model, or to the moves that a game's steps make, run:

    python -m puzzlefarm_publishing.pack_schema

The definitions whose names start with a small letter are shared by all games, and are edited in the file.
"""

import json
from collections.abc import Mapping, Sequence
from typing import get_args

from puzzlefarm.catalog import load_game
from puzzlefarm.models import Json
from puzzlefarm.steps import MoveKind
from puzzlefarm_publishing.packs import SCHEMA_FILE

_MARKS, _LINKS = ("place", "rule-out"), ("link", "limit")
_NUMBER = {"type": "integer", "minimum": 0}

MOVES: Mapping[str, tuple[Sequence[str], Json]] = {
    "bridges": (_LINKS, _NUMBER | {"maximum": 2}),
    "lines": (["tap"], _NUMBER),
    "seiche": (_MARKS, {"const": "fish"}),
    "ships": (_MARKS, {"const": "ship"}),
    "slidesmith": (["tap"], _NUMBER),
    "stars": (_MARKS, {"const": "star"}),
    "sudoku": (_MARKS, _NUMBER | {"minimum": 1, "maximum": 9}),
    "trail": (_LINKS, _NUMBER | {"maximum": 1}),
}
"""The kinds of each built-in game's moves, and the type of their `value`, which no model holds."""

_MODELS = ("rules", "puzzle", "solution", "position")


def schema_text() -> str:
    """Return the schema's file as it should be, given today's models."""
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    definitions = {name: one for name, one in schema["$defs"].items() if name[0].islower()}
    for game in MOVES:
        definitions |= _built_in_types(game)
    definitions |= _plugin_types()
    packs = [_ref(name) for name in definitions if name.endswith("Pack")]
    return json.dumps(schema | {"oneOf": packs, "$defs": definitions}, indent=2) + "\n"


def _built_in_types(game: str) -> Json:
    about, (kinds, value) = load_game(game).about, MOVES[game]
    types = {part.title(): _for_generators(getattr(about, part).model_json_schema()) for part in _MODELS}
    move = {"kind": {"enum": list(kinds)}, "cell": _ref("cell"), "value": value}
    move |= {"to": _ref("cell")} if "link" in kinds else {}
    return _pack_types(game.title(), {"const": game}, types | {"Move": _object(move)})


def _for_generators(schema: Json, nested: Json | None = None) -> Json:
    """Restate a model's schema for code generators, which make a type of each title and skip `prefixItems`.

    The `nested` models that it refers to are written out in place, so that no two games' names can clash.
    """
    nested = nested or schema.get("$defs", {})
    if "$ref" in schema:
        schema = nested[schema["$ref"].rpartition("/")[2]]
    schema = {key: value for key, value in schema.items() if key not in ("title", "$defs")}
    if "properties" in schema:
        schema["properties"] = {
            key: _for_generators(one, nested) for key, one in schema["properties"].items()
        }
    if "items" in schema:
        schema["items"] = _for_generators(schema["items"], nested)
    if not (items := [_for_generators(one, nested) for one in schema.pop("prefixItems", ())]):
        return schema
    if items == [{"type": "integer"}] * 2:
        return _ref("cell")
    kinds = [item for index, item in enumerate(items) if item not in items[:index]]
    return schema | ({"prefixItems": items, "items": {"anyOf": kinds}} if kinds[1:] else {"items": kinds[0]})


def _plugin_types() -> Json:
    move = _object(
        {
            "kind": {"enum": get_args(MoveKind)},
            "cell": _ref("cell"),
            "value": {"type": ["integer", "string"]},
        },
        {"to": _ref("cell")},
    )
    types = {part.title(): {"type": "object"} for part in _MODELS}
    return _pack_types("Plugin", {"type": "string", "not": {"enum": list(MOVES)}}, types | {"Move": move})


def _pack_types(prefix: str, game: Json, types: Json) -> Json:
    """Return a game's own `types`, and those of its step, record and pack, with `prefix` before each name."""

    def own(name: str) -> Json:
        return _ref(prefix + name)

    step = _object({"moves": _array(own("Move"))}, {"chain": _array(own("Step"))}, "stepBase")
    record = _object(
        {"puzzle": own("Puzzle"), "grade": _object({"score": {"type": "number"}})},
        {
            "solution": own("Solution"),
            "steps": _array(own("Step")),
            "position": own("Position"),
            "rules": own("Rules"),
            "withdrawn": False,
        },
        "recordBase",
    )
    puzzles = _array({"anyOf": [own("Record"), _ref("withdrawn")]})
    pack = _object({"game": game, "rules": own("Rules"), "puzzles": puzzles}, extends="packBase")
    types = {"Pack": pack, "Record": record, "Step": step, **types}
    return {prefix + name: one for name, one in types.items()}


def _object(required: Json, optional: Json | None = None, extends: str | None = None) -> Json:
    own = {"type": "object", "required": list(required), "properties": required | (optional or {})}
    return {"allOf": [_ref(extends), own]} if extends else own


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}


def _ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


if __name__ == "__main__":
    SCHEMA_FILE.write_text(schema_text(), encoding="utf-8")
