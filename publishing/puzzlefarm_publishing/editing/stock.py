"""Draws puzzles from the bank, and names the job to run when a filtered recipe has too few."""

import shlex
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from math import ceil
from types import SimpleNamespace
from typing import Any

from puzzlefarm.conditions import SEPARATOR
from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.recheck import Rechecker
from puzzlefarm.errors import BadInput
from puzzlefarm.passwords import without_passwords
from puzzlefarm.recipes import Definition, define, spell
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.matching_stock import matching_stock
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer

_SEEDS_AT_FIRST = 1024
_SEEDS_PER_MATCH = 50
_SPARE_SHARE, _FEWEST_SPARES = 0.25, 2


def search_limit(matches: int) -> int:
    """Return how many seeds of a filtered recipe a command may try, once it has found this many matches.

    Each match raises the limit, so a common filter never reaches it. A rare one is left to the farm.
    """
    return _SEEDS_AT_FIRST + _SEEDS_PER_MATCH * matches


def offers_from(
    edit: CollectionEdit, definition: Definition, rows: Iterable[Any], seen: Container[str]
) -> Iterator[Offer]:
    """Yield the banked rows whose ids are not in `seen`, under the name of the recipe that takes them."""
    rechecker = Rechecker(edit.game, edit.rules, {definition.name: definition}, lambda job: None)
    for row in (row for row in rows if row.id not in seen):
        renamed = SimpleNamespace(**row._asdict() | {"recipe": definition.name})
        # Check every puzzle again before it can be shipped, whatever its state in the bank.
        if rechecker.recheck(renamed) is None:
            candidate = Candidate._make(getattr(renamed, name) for name in Candidate._fields)
            yield Offer(candidate, row.job, row.worker)


def known_matches(edit: CollectionEdit, maker: Maker) -> set[str]:
    """Return the ids of the matches that are known already, which a search must go beyond.

    They are the matching stock, and the levels that a search would make again from their seeds.
    """
    wanted, stem = maker.filter, f"{edit.game.about.name}:{maker.definition.parent}:"
    assert wanted is not None
    slots = (one for one in edit.existing.slots if one.skip is None and (one.share or "").startswith(stem))
    held = {one.id for one in slots if wanted.matches_stored(one.puzzle, one.solution, one.grade)}
    return held | {row.id for row in matching_stock(edit.bank, maker)}


def run_command(edit: CollectionEdit, definition: Definition, known: int, lacking: float) -> str:
    """Return the command that banks `lacking` matches beyond the `known` ones.

    It asks for some spares, since a new match may be too like a level or a date.
    """
    count = known + ceil(lacking * (1 + _SPARE_SHARE)) + _FEWEST_SPARES
    words = ["puzzlefarm", "run", edit.game.about.name, *_recipe_words(edit, definition)]
    words += ["--count", str(count)]
    db = edit.settings.db
    if db != Settings.model_fields["db"].default and db == without_passwords(db):
        words += ["--db", db]
    return f"`{shlex.join(words)}`"


def bank_more(commands: Iterable[str]) -> str:
    return f"To bank enough, run {' and '.join(commands)}. Then try again."


def _recipe_words(edit: CollectionEdit, definition: Definition) -> list[str]:
    """Return the arguments that give `run` this recipe, even if its name now means another or is a hash."""
    name, parent = definition.name.partition(SEPARATOR)[0], definition.unfiltered
    spellings = [(name, {}), (parent.name, {}), (parent.name.partition("+")[0], parent.changes)]
    for typed, changes in spellings:
        with suppress(BadInput):
            found = define(edit.game, typed, edit.settings.recipes_of(edit.game), changes)
            if found.unfiltered == parent and set(found.where) <= set(definition.where):
                options = [("--set", f"{key}={spell(value)}") for key, value in changes.items()]
                options += [("--where", one) for one in definition.where if one not in found.where]
                return [typed, *(word for option in options for word in option)]
    return [definition.name]
