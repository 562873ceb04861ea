"""Finds replacement puzzles for levels and dates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from math import inf

from puzzlefarm.engine.recheck import definition_of
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.recipes import Definition, definitions
from puzzlefarm_publishing.calendars.supply import DateSupplies
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import CollectionEdit, as_stored
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.assign import Level
from puzzlefarm_publishing.ladders.build import kept_levels, resolve_recipes, stored_plan
from puzzlefarm_publishing.ladders.fill import Filler, UnmetPlan
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import Slot

_MOST_FAILED_DATES = 3
"""A recipe that fails for this many dates has run dry. Each further date would take as long to fail."""


def replace_levels(
    edit: CollectionEdit,
    contents: CollectionContents,
    due: Sequence[Slot],
    unique_set: UniqueSet,
    options: RepairOptions,
) -> list[Slot]:
    """Return new slots for all of `due`, and for any neighbours that had to be replaced too.

    After a shortfall it tries the extra recipes first, and then widens, as far as `options` allow. Raises
    `UnmetPlan` if that is not enough.
    """
    opened, own_recipes = _open_levels(edit, contents)
    extra_recipes = options.extra_recipes(edit.game, edit.settings)
    recipes = {name: _pinned(edit, contents, one) for name, one in (own_recipes | extra_recipes).items()}
    filler = Filler(edit, recipes, unique_set)
    levels = {level.number: level for level in kept_levels(contents)}
    levels |= {slot.place: opened[slot.place] for slot in due}
    while True:
        try:
            return filler.fill(contents.row.name, [levels[number] for number in sorted(levels)])
        except UnmetPlan as unmet:
            lacking = unmet.level
            if untried := tuple(name for name in extra_recipes if name not in lacking.recipes):
                for number, level in levels.items():
                    if (level.chapter, level.recipes) == (lacking.chapter, lacking.recipes):
                        levels[number] = replace(level, recipes=level.recipes + untried)
            elif options.widen and (neighbours := _kept_neighbours(lacking.number, levels)):
                levels |= {number: opened[number] for number in neighbours}
            else:
                raise


def _pinned(edit: CollectionEdit, contents: CollectionContents, definition: Definition) -> Definition:
    """Return the definition with the collection's stored filter. If it has none yet, store this one."""
    definition = as_stored(definition, contents.row)
    if definition.where:
        edit.store_definitions(contents, [definition])
    return definition


def _kept_neighbours(number: int, levels: dict[int, Level]) -> list[int]:
    """Return the numbers of the nearest kept levels below and above, unless they are frozen."""
    kept = sorted(one for one, level in levels.items() if level.kept is not None)
    nearest = [one for one in kept if one < number][-1:] + [one for one in kept if one > number][:1]
    return [one for one in nearest if not levels[one].is_frozen]


def _open_levels(
    edit: CollectionEdit, contents: CollectionContents
) -> tuple[dict[int, Level], dict[str, Definition]]:
    """Return every level as it would be if it were open, by number, and the recipes' definitions."""
    plan, chapters, defined = stored_plan(contents), {}, {}
    if plan:
        plan, known = resolve_recipes(edit, plan, contents.row.definitions)
        chapters, defined = {chapter.name: chapter for chapter in plan.chapters}, dict(known)
    opened, index = {}, Counter[str | None]()
    for slot in contents.slots:
        if chapter := chapters.get(slot.chapter or ""):
            recipes = chapter.recipes_at(index[slot.chapter])
            opened[slot.place] = Level(slot.place, slot.chapter, None, recipes, chapter.bounds)
        else:
            own = _nearby_recipes(edit, contents, slot)
            defined |= own
            opened[slot.place] = Level(slot.place, slot.chapter, None, tuple(own))
        index[slot.chapter] += 1
    return opened, defined


def replace_dates(
    edit: CollectionEdit,
    contents: CollectionContents,
    due: Sequence[Slot],
    unique_set: UniqueSet,
    options: RepairOptions,
) -> tuple[list[Slot], str | None]:
    """Return new slots for as many of `due` as possible, and the first error if any is left."""
    extra_recipes = options.extra_recipes(edit.game, edit.settings).values()
    added, failures, cause = [], Counter[str](), None
    supplies, unfilled = DateSupplies(edit, contents, unique_set), Counter[str]()
    for slot in due:
        day = date.fromisoformat(str(slot.date))
        own = _own_recipe(edit, contents, slot) or _nearest_recipe(edit, slot)
        for definition in (one for one in (own, *extra_recipes) if failures[one.name] < _MOST_FAILED_DATES):
            try:
                supply = supplies.by_recipe.get(definition.name)
                supply = supply or supplies.of(_pinned(edit, contents, definition))
                supply.reserve(supply.banked + 1)
                offer, skip = supply.take(day)
            except (AnswerIsNo, BadInput) as error:
                failures[definition.name] += 1
                cause = cause or str(error)
            else:
                added.append(edit.slot(slot.collection, offer, date=slot.date, place=slot.place, skip=skip))
                break
        else:
            unfilled[own.name] += 1
    short = [(one, unfilled[name]) for name, one in supplies.by_recipe.items() if unfilled[name]]
    if commands := [supply.command_for(count) for supply, count in short if supply.maker.filter]:
        cause = f"{cause} {bank_more(commands)}"
    return added, cause if unfilled else None


def _own_recipe(edit: CollectionEdit, contents: CollectionContents, slot: Slot) -> Definition | None:
    """Return the recipe that made the slot's puzzle, or None if it is unknown."""
    try:
        return edit.definition(slot.recipe, contents.row.definitions)
    except BadInput:
        return definition_of(slot.recipe, slot.share, {}) if slot.share else None


def _nearby_recipes(edit: CollectionEdit, contents: CollectionContents, slot: Slot) -> dict[str, Definition]:
    """Return the recipes for a level that has no plan: its own and its neighbours'.

    If its own recipe is unknown, the built-in recipes are added.
    """
    near = contents.slots[max(slot.place - 2, 0) : slot.place + 1]
    own = [definition for one in near if (definition := _own_recipe(edit, contents, one))]
    if not _own_recipe(edit, contents, slot):
        own += _general_recipes(edit)
    return {definition.name: definition for definition in own}


def _nearest_recipe(edit: CollectionEdit, slot: Slot) -> Definition:
    """Return the built-in recipe whose seed 0 scores nearest to this imported puzzle."""

    def distance(definition: Definition) -> float:
        try:
            sound = edit.maker(definition).make(0).sound
        except BadInput:
            return inf
        return abs(float(sound.record.grade["score"]) - slot.score) if sound else inf

    return min(_general_recipes(edit), key=distance)


def _general_recipes(edit: CollectionEdit) -> list[Definition]:
    """Return the built-in recipes that have no filter, or all of them if each has one."""
    built_in = list(definitions(edit.game, {}).values())
    return [one for one in built_in if not one.where] or built_in
