"""Resolves a recipe's name to its values. It may be built in, defined in settings, or varied with `--set`."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from hashlib import blake2b
from typing import Any

from puzzlefarm.catalog import built_in_recipes, built_in_tables
from puzzlefarm.conditions import SEPARATOR, filtered_name, normalised
from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.files.toml import parse_toml
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, parse

IMPORTED = "imported"
"""The recipe under which a puzzle from elsewhere is banked."""

_WHERE = "where"

LONGEST_NAME = 60
_OWN_NAME = re.compile(rf"\w[\w.-]{{0,{LONGEST_NAME - 1}}}")
_ANY_NAME = re.compile(rf"\w[\w.+=-]{{0,{2 * LONGEST_NAME}}}")
_PLAIN_WORD = re.compile(r"[a-z0-9_.-]+")


@dataclass(frozen=True)
class Definition:
    """A recipe as a built-in `base`, the `changes` to it and any filter, so that it needs no settings."""

    name: str
    base: str | None
    changes: Json = field(default_factory=dict)
    where: list[str] = field(default_factory=list)
    """The conditions of its filter, normalised."""
    parent: str | None = None
    """With a filter, the name of the recipe whose puzzles it picks from. That name keys the randomness."""

    @property
    def unfiltered(self) -> "Definition":
        return Definition(self.parent or self.name, self.base, self.changes)

    def values(self, game: AnyGame) -> Model:
        """Return the recipe as the game's own model. Raise `BadInput` if a value is not allowed."""
        built_in, place = built_in_recipes(game), f"Recipe {quoted(self.name)}"
        if self.base is not None and self.base not in built_in:
            raise unknown(f"{game.about.name} recipe", self.base, built_in)
        inherited = {} if self.base is None else _split_off_filter(game, built_in[self.base])[0]
        try:
            recipe: Model = parse(game.about.recipe, inherited | self.changes, place)
        except BadInput:
            _refuse_unknown_key(game, self.changes, place)
            raise
        return recipe

    def to_dict(self) -> Json:
        """Return the JSON that is stored under the recipe's name."""
        search = {"where": self.where, "parent": self.parent} if self.where else {}
        return {"base": self.base, "changes": self.changes, **search}

    def varied(self, game: AnyGame, changes: Json, name: str) -> "Definition":
        """Return an unfiltered copy under another name, with `changes` made and normalised."""
        values = Definition(name, self.base, self.changes | changes).values(game).to_dict()
        if self.base is None:
            return Definition(name, None, {key: values[key] for key in sorted(self.changes | changes)})
        usual = Definition(self.base, self.base).values(game).to_dict()
        return Definition(name, self.base, differences(values, usual))

    def filtered(self, where: Iterable[object], name: str) -> "Definition":
        """Return a recipe that picks from the same seeds' puzzles, with these conditions added."""
        conditions = list(normalised([*self.where, *where]))
        return replace(self, name=name, where=conditions, parent=self.unfiltered.name) if conditions else self


def _refuse_unknown_key(game: AnyGame, changes: Json, place: str) -> None:
    keys = [field.alias or name for name, field in game.about.recipe.model_fields.items()]
    for key in (key for key in changes if key not in keys):
        if any(feature.name == key for feature in game.about.features):
            advice = f" It is a feature, so ask for it with --where {quoted(f'{key}={spell(changes[key])}')}."
        else:
            advice = "".join(f" Did you mean {one!r}?" for one in get_close_matches(key[:60], keys, 1, 0.7))
        raise BadInput(f"{place}: unknown key {quoted(key)}.{advice} The keys are {', '.join(keys)}.")


def _split_off_filter(game: AnyGame, table: Json) -> tuple[Json, list[object]]:
    """Return a recipe table's values and its conditions. A game may have a `where` key of its own."""
    values = {key: value for key, value in table.items() if key != "extends"}
    where = [] if _WHERE in game.about.recipe.model_fields else values.pop(_WHERE, [])
    return values, where if isinstance(where, list) else [where]


def _derived(game: AnyGame, name: str, table: Json, parent: Definition, is_built_in: bool) -> Definition:
    """Define the recipe of a table. If it adds only a filter, it keeps its parent's randomness."""
    changes, where = _split_off_filter(game, table)
    try:
        normalised(where)
    except BadInput as error:
        raise BadInput(f"Recipe {quoted(name)}: {error}") from None
    if where and not changes:
        return parent.filtered(where, name)
    plain = Definition(name, name) if is_built_in else parent.varied(game, changes, name)
    return plain.filtered([*parent.where, *where], name)


def _built_in(game: AnyGame, name: str) -> Definition:
    table = built_in_tables(game)[name]
    parent = _built_in(game, table["extends"]) if "extends" in table else Definition(name, name)
    return _derived(game, name, table, parent, is_built_in=True)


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
    known = {name: _built_in(game, name) for name in built_in_recipes(game)}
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
            parent = known[heir] = _derived(game, heir, tables[heir], parent, is_built_in=False)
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
    """Return the recipe that a user means.

    `typed` may be a varied or a filtered name, such as "six-fish+width=9@what_ifs.ge.5".
    """
    varied_name, *where = typed.strip().lower().split(SEPARATOR)
    name, *assignments = varied_name.split("+")
    known = definitions(game, own_tables)
    if name not in known:
        raise unknown(f"{game.about.name} recipe", name, known)
    if not all("=" in assignment for assignment in assignments):
        raise BadInput(f"The name {quoted(typed)} does not spell out its values. Give them with --set.")
    recipe = _with_changes(game, known[name], parse_assignments(assignments) | changes)
    added = [condition for condition in normalised(where) if condition not in recipe.where]
    return recipe.filtered(added, filtered_name(recipe.name, added))


def _with_changes(game: AnyGame, recipe: Definition, changes: Json) -> Definition:
    if not changes:
        return recipe
    varied = recipe.varied(game, changes, recipe.name)
    changed = differences(varied.values(game).to_dict(), recipe.values(game).to_dict())
    unfiltered = replace(varied, name=_varied_name(recipe.unfiltered.name, changed))
    return unfiltered.filtered(recipe.where, _varied_name(recipe.name, changed))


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
