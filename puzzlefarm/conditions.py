"""Parses the conditions of a filter, such as `clues<=28`. They are never run as code."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import NamedTuple

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.features import Value

MOST_CONDITIONS = 16
SEPARATOR = "@"
"""Comes before each condition in the name of a filtered recipe, as in "hard@clues.le.28"."""

_LONGEST = 150
# A recipe's name gets pasted into shells, where <, > and ! have other meanings.
_IN_NAMES = {"!=": ".ne.", "<=": ".le.", ">=": ".ge.", "<": ".lt.", ">": ".gt.", "=": "="}
_OPERATORS = {spelled: operator for operator, in_name in _IN_NAMES.items() for spelled in (operator, in_name)}
_CONDITION = re.compile(rf"([\w-]++) *+({'|'.join(map(re.escape, _OPERATORS))}) *+([\w.+-][\w .+-]*+)")
_NUMBER = re.compile(r"[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:e[+-]?+[0-9]++)?+")


class Condition(NamedTuple):
    feature: str
    operator: str
    value: Value

    def __str__(self) -> str:
        return f"{self.feature}{self.operator}{self.value}"


def parse_condition(text: object) -> Condition:
    """Read NAME OP VALUE, in any letter case. Raise `BadInput` for anything else."""
    is_short_text = isinstance(text, str) and len(text) <= _LONGEST
    found = _CONDITION.fullmatch(str(text).strip().lower()) if is_short_text else None
    if found is None:
        raise BadInput(
            f"{quoted(text)} is not a filter. Write one NAME OP VALUE, as in 'score>=70', where OP is one "
            "of = != < <= > >=. In a shell, put it in quotes."
        )
    feature, operator, value = found.groups()
    if _NUMBER.fullmatch(value) and isfinite(number := float(value)):
        return Condition(feature, _OPERATORS[operator], int(number) if number.is_integer() else number)
    return Condition(feature, _OPERATORS[operator], value)


def normalised(texts: Iterable[object]) -> tuple[str, ...]:
    """Spell and sort the conditions in one way, so that their order and spacing make no difference."""
    conditions = sorted({str(parse_condition(text)) for text in texts})
    if len(conditions) > MOST_CONDITIONS:
        raise BadInput(f"A filter has at most {MOST_CONDITIONS} conditions, not {len(conditions)}.")
    return tuple(conditions)


def filtered_name(recipe: str, where: Iterable[str] | None) -> str:
    """Return the name that stands for `recipe` with these conditions added.

    >>> filtered_name("hard", ["hardest = swordfish", "clues<=28"])
    'hard@clues.le.28@hardest=swordfish'
    """
    conditions = map(parse_condition, normalised(where or ()))
    parts = (f"{one.feature}{_IN_NAMES[one.operator]}{one.value}" for one in conditions)
    return SEPARATOR.join([recipe, *parts])
