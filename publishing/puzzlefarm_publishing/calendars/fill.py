"""Gives dates the puzzles that they lack, as far as their recipes last."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.calendars.gaps import missing_puzzles
from puzzlefarm_publishing.calendars.supply import DateSupplies, DateSupply
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import CollectionEdit
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import Slot


class Shortfall(NamedTuple):
    """Why some dates got no puzzle."""

    cause: str
    remedy: str | None
    """How to bank the puzzles that a filtered recipe lacks. It is None if a recipe is dry or impossible."""


def fill_dates(
    edit: CollectionEdit,
    contents: CollectionContents,
    wanted: Mapping[date, Sequence[str]],
    definitions: Mapping[str, Definition],
) -> tuple[list[Slot], Shortfall | None]:
    """Return new slots for the `wanted` recipes that each date lacks, in the order of the dates.

    A recipe that fails for one date is not tried for the rest. `change_for` puts the slots in their places.
    """
    missing = missing_puzzles(contents, wanted)
    needs = Counter(recipe for _, recipe in missing)
    supplies, causes = _supplies_for(edit, contents, [definitions[recipe] for recipe in needs])
    # Each recipe gets its own stock first, or a loose filter would take what was banked for a strict one.
    for reserve in (DateSupply.reserve_own, DateSupply.reserve):
        for recipe, supply in supplies.items():
            reserve(supply, needs[recipe])
    added: list[Slot] = []
    for day, recipe in ((day, recipe) for day, recipe in missing if recipe not in causes):
        try:
            offer, skip = supplies[recipe].take(day)
        except AnswerIsNo as error:
            causes[recipe] = str(error)
        else:
            added.append(edit.slot(contents.row.name, offer, date=day.isoformat(), place=0, skip=skip))
    short = {
        recipe: supplies[recipe] for recipe in causes if recipe in supplies and definitions[recipe].where
    }
    if hopeless := [cause for recipe, cause in causes.items() if recipe not in short]:
        return added, Shortfall(" ".join(hopeless), None)
    cause = " ".join(
        f"The dates need {counted(needs[recipe], 'puzzle')} of {recipe}. The bank has {supply.banked:,} "
        "to give, and a short search did not find the rest."
        for recipe, supply in short.items()
    )
    commands = (supply.command_for(needs[recipe] - supply.banked) for recipe, supply in short.items())
    return added, Shortfall(cause, bank_more(commands)) if short else None


def _supplies_for(
    edit: CollectionEdit, contents: CollectionContents, definitions: Sequence[Definition]
) -> tuple[dict[str, DateSupply], dict[str, str]]:
    """Return each recipe's supply, or else why a change of rules has made it impossible."""
    supplies, obstacles = DateSupplies(edit, contents, edit.unique_set()), {}
    for definition in definitions:
        try:
            supplies.of(definition)
        except BadInput as error:
            obstacles[definition.name] = str(error)
    return supplies.by_recipe, obstacles


def change_for(
    contents: CollectionContents, added: Sequence[Slot], wanted: Mapping[date, Sequence[str]]
) -> Change:
    """Return the change that adds these slots, with each date's puzzles in the order of its recipes."""
    dates = {slot.date for slot in added}
    amended = [slot for slot in contents.slots if slot.date in dates]
    unplaced: defaultdict[tuple[str | None, str], list[Slot]] = defaultdict(list)
    for slot in [*amended, *added]:
        unplaced[slot.date, slot.recipe].append(slot)
    for day, recipes in wanted.items():
        in_order = (some.pop(0) for recipe in recipes if (some := unplaced[str(day), recipe]))
        for place, slot in enumerate(in_order, 1):
            slot.place = place
    return Change(contents.row, added, amended=amended)
