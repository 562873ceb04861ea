"""Share codes: GAME:RECIPE:SEED:CHECK, then any values that are not the default.

seiche:six-fish:22222E:6c441f
seiche:big:22222E:77d0b2:extends=six-fish,height=9,width=9,rules.max_rings=7
"""

from dataclasses import dataclass
from urllib.parse import quote, unquote

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.models import Json
from puzzlefarm.recipes import Definition, is_recipe_name, parse_assignments, spell
from puzzlefarm.seeds import code_of, seed_of_digits, valid_seed

CHECK_LENGTH = 6
_LONGEST = 4000
_RULE = "rules."


@dataclass(frozen=True)
class Share:
    """A parsed share code: all that is needed to make its puzzle again."""

    game: str
    definition: Definition
    changed_rules: Json
    seed: int
    check: str
    """The start of the puzzle's id."""


def share_stem(game: str, recipe: str, seed: int, id_: str) -> str:
    return f"{game}:{recipe}:{code_of(seed)}:{id_[:CHECK_LENGTH]}"


def without_check(code: str) -> list[str]:
    """Return the parts of a code that say which recipe, rule settings and seed made its puzzle."""
    parts = code.split(":")
    return parts[:3] + parts[4:]


def share_suffix(definition: Definition, changed_rules: Json) -> str:
    """Return the last part of a code, which lists changed values and is the same for every seed."""
    values: Json = {}
    if definition.base != definition.name:
        values = {"extends": definition.base, **definition.changes}
    values |= {_RULE + key: value for key, value in changed_rules.items()}
    parts = (f"{key}={quote(spell(value), safe='')}" for key, value in values.items())
    return ":" + ",".join(parts) if values else ""


def parse_share(code: str) -> Share:
    parts = code.strip().split(":")
    if len(parts) not in (4, 5) or len(code) > _LONGEST or len(parts[3]) != CHECK_LENGTH:
        raise BadInput(f"{quoted(code)} is not a whole share code, which reads GAME:RECIPE:SEED:CHECK.")
    game, name, digits, check = (part.lower() for part in parts[:4])
    if not is_recipe_name(name):
        raise BadInput(f"The share code's recipe, {quoted(name)}, is not a recipe's name.")
    values = parse_assignments(map(unquote, parts[4].split(","))) if parts[4:] else {}
    rules = {key.removeprefix(_RULE): values.pop(key) for key in list(values) if key.startswith(_RULE)}
    base = values.pop("extends", name)
    if base == name and values:
        raise BadInput(f"The share code changes {quoted(name)} but gives the result no name of its own.")
    definition = Definition(name, None if base is None else str(base), values)
    return Share(game, definition, rules, valid_seed(seed_of_digits(digits)), check)
