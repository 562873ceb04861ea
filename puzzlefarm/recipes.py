"""Resolves a recipe's name to its values. It may be built in, defined in settings, or varied with `--set`."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.files.toml import parse_toml
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, parse

IMPORTED = "imported"
"""The recipe under which a puzzle from elsewhere is banked."""

LONGEST_NAME = 60
_OWN_NAME = re.compile(rf"\w[\w.-]{{0,{LONGEST_NAME - 1}}}")
_ANY_NAME = re.compile(rf"\w[\w.+=-]{{0,{2 * LONGEST_NAME}}}")
_PLAIN_WORD = re.compile(r"[a-z0-9_.-]+")


@dataclass(frozen=True)
class Definition:
    """A recipe as a built-in `base` and the `changes` to it, so that it needs no settings file."""

    name: str
    base: str | None
    changes: Json = field(default_factory=dict)

    def values(self, game: AnyGame) -> Model:
        """Return the recipe as the game's own model. Raise `BadInput` if a value is not allowed."""
        built_in = built_in_recipes(game)
        if self.base is not None and self.base not in built_in:
            raise unknown(f"{game.about.name} recipe", self.base, built_in)
        inherited = {} if self.base is None else built_in[self.base]
        recipe: Model = parse(game.about.recipe, inherited | self.changes, f"Recipe {quoted(self.name)}")
        return recipe

    def to_dict(self) -> Json:
        """Return the JSON that is stored under the recipe's name."""
        return {"base": self.base, "changes": self.changes}

    def varied(self, game: AnyGame, changes: Json, name: str) -> "Definition":
        """Return a copy under another name, with `changes` made and normalised by the game's model."""
        values = Definition(name, self.base, self.changes | changes).values(game).to_dict()
        if self.base is None:
            return Definition(name, None, {key: values[key] for key in sorted(self.changes | changes)})
        return Definition(name, self.base, differences(values, _built_in(self.base).values(game).to_dict()))


def _built_in(name: str) -> Definition:
    return Definition(name, name)


def differences(values: Json, usual: Json) -> Json:
    """Return the items of `values` that differ from `usual`, sorted by key."""
    return {key: values[key] for key in sorted(values) if values[key] != usual[key]}


def is_own_name(name: str) -> bool:
    """Say whether an operator may define a recipe under this name. Varied recipes have longer ones."""
    return bool(_OWN_NAME.fullmatch(name)) and name == name.lower()


def is_recipe_name(name: str) -> bool:
    return bool(_ANY_NAME.fullmatch(name))


def definitions(game: AnyGame, own_tables: Mapping[str, Json]) -> dict[str, Definition]:
    """Return the game's built-in recipes, then those that the settings define in `own_tables`."""
    known = {name: _built_in(name) for name in built_in_recipes(game)}
    tables = {name.lower(): table for name, table in own_tables.items()}
    if len(tables) < len(own_tables):
        raise BadInput(f"Two {game.about.name} recipes differ only in letter case. Rename one.")
    for name in tables:
        if name in known or name == IMPORTED:
            raise BadInput(f"The recipe name {name!r} is built in. Choose another, with extends = {name!r}.")
        if not is_own_name(name):
            raise BadInput(
                f"The recipe name {quoted(name)} must be at most {LONGEST_NAME} letters, digits, "
                "hyphens, dots and underscores."
            )

    for name in tables:
        parent, lineage = _lineage(name, tables, known)
        for heir in reversed(lineage):
            changes = {key: value for key, value in tables[heir].items() if key != "extends"}
            parent = known[heir] = parent.varied(game, changes, heir)
    return known


def _lineage(
    name: str, tables: Mapping[str, Json], known: Mapping[str, Definition]
) -> tuple[Definition, list[str]]:
    """Return the nearest ancestor that is already defined, and the recipes from `name` up to it."""
    heirs: dict[str, None] = {}
    while name not in known:
        if name in heirs:
            raise BadInput(f"Recipe {name!r} extends itself, by way of {list(heirs)[-1]!r}.")
        if name not in tables:
            cause = unknown("recipe", name, [*known, *tables])
            raise BadInput(f"Recipe {list(heirs)[-1]!r} extends what does not exist. {cause}")
        heirs[name] = None
        if (extends := tables[name].get("extends")) is None:
            return Definition(name, None), list(heirs)
        name = str(extends).lower()
    return known[name], list(heirs)


def define(game: AnyGame, typed: str, own_tables: Mapping[str, Json], changes: Json) -> Definition:
    """Return the recipe that a user means. `typed` may be a varied name, such as "six-fish+width=9"."""
    name, *assignments = typed.strip().lower().split("+")
    known = definitions(game, own_tables)
    if name not in known:
        raise unknown(f"{game.about.name} recipe", name, known)
    if not all("=" in assignment for assignment in assignments):
        raise BadInput(f"The name {quoted(typed)} does not spell out its values. Give them with --set.")
    changes = parse_assignments(assignments) | changes
    if not changes:
        return known[name]
    varied = known[name].varied(game, changes, name)
    changed = differences(varied.values(game).to_dict(), known[name].values(game).to_dict())
    return Definition(_varied_name(name, changed), varied.base, varied.changes)


def _varied_name(name: str, changed: Json) -> str:
    spelled = {key: spell(value) for key, value in changed.items()}
    suffix = "".join(f"+{key}={text}" for key, text in spelled.items())
    if len(suffix) <= LONGEST_NAME and all(map(_PLAIN_WORD.fullmatch, spelled.values())):
        return name + suffix
    return f"{name}+{blake2b(suffix.encode(), digest_size=5).hexdigest()}"


def parse_assignments(assignments: Iterable[str]) -> Json:
    """Read KEY=VALUE pairs."""
    changes = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise BadInput(f"{quoted(assignment)} is not KEY=VALUE, as in width=9.")
        changes[key.strip()] = parse_value(text.strip())
    return changes


def parse_value(text: str) -> Any:
    """Read a value as JSON or as TOML, or else return the bare text."""
    for read in (json.loads, lambda text: parse_toml(f"value = {text}")["value"]):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    return text


def spell(value: Any) -> str:
    """Return the shortest text that `parse_value` reads as `value`."""
    if isinstance(value, str) and value == value.strip() and parse_value(value) == value:
        return value
    return json.dumps(value, separators=(",", ":"), sort_keys=True)
