"""Finds the puzzles that take the places of levels and dates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from math import inf

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.engine.recheck import definition_of
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.calendars.build import puzzle_for
from puzzlefarm_publishing.editing.transaction import CollectionEdit
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.assign import Level
from puzzlefarm_publishing.ladders.build import kept_places, stored_plan, with_definitions
from puzzlefarm_publishing.ladders.fill import Filler, Unmet
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import Slot

_MOST_FAILED_DATES = 3
"""Of one recipe. By then it has run dry, and each further date would take as long to fail."""


def new_levels(
    edit: CollectionEdit,
    contents: CollectionContents,
    due: Sequence[Slot],
    unique_set: UniqueSet,
    options: RepairOptions,
) -> list[Slot]:
    """For all of `due`, and for any neighbours that had to give way. Raises `Unmet` otherwise."""
    openings, definitions = _openings(edit, contents)
    spares = options.spares(edit.game, edit.settings)
    filler = Filler(edit, definitions | spares, unique_set)
    places = {place.level: place for place in kept_places(contents)} | {
        slot.place: openings[slot.place] for slot in due
    }
    while True:
        try:
            return filler.fill(contents.row.name, [places[level] for level in sorted(places)])
        except Unmet as unmet:
            lacking = unmet.place
            if untried := tuple(name for name in spares if name not in lacking.recipes):
                for level, place in places.items():
                    if (place.chapter, place.recipes) == (lacking.chapter, lacking.recipes):
                        places[level] = replace(place, recipes=place.recipes + untried)
            elif options.widen and (neighbours := _kept_beside(lacking.level, places)):
                places |= {level: openings[level] for level in neighbours}
            else:
                raise


def _kept_beside(level: int, places: dict[int, Level]) -> list[int]:
    kept = sorted(one for one, place in places.items() if place.kept is not None)
    return [one for one in kept if one < level][-1:] + [one for one in kept if one > level][:1]


def _openings(
    edit: CollectionEdit, contents: CollectionContents
) -> tuple[dict[int, Level], dict[str, Definition]]:
    """What could fill each level, and what those recipes are."""
    plan, chapters, definitions = stored_plan(contents), {}, {}
    if plan:
        plan, known = with_definitions(edit, plan, contents.row.definitions)
        chapters, definitions = {chapter.name: chapter for chapter in plan.chapters}, dict(known)
    openings, index = {}, Counter[str | None]()
    for slot in contents.slots:
        if chapter := chapters.get(slot.chapter or ""):
            recipes = chapter.recipes_at(index[slot.chapter])
            openings[slot.place] = Level(slot.place, slot.chapter, None, recipes, chapter.bounds)
        else:
            own = _recipes_like(edit, contents, slot)
            definitions |= own
            openings[slot.place] = Level(slot.place, slot.chapter, None, tuple(own))
        index[slot.chapter] += 1
    return openings, definitions


def new_dates(
    edit: CollectionEdit,
    contents: CollectionContents,
    due: Sequence[Slot],
    unique_set: UniqueSet,
    options: RepairOptions,
) -> tuple[list[Slot], str | None]:
    """For as many as can be had, with the reason for the first that cannot."""
    spares = options.spares(edit.game, edit.settings).values()
    added, failures, cause = [], Counter[str](), None
    for slot in due:
        day = date.fromisoformat(str(slot.date))
        own = _own_recipe(edit, contents, slot) or _nearest_recipe(edit, slot)
        for definition in (one for one in (own, *spares) if failures[one.name] < _MOST_FAILED_DATES):
            try:
                offer, skip = puzzle_for(day, edit.maker(definition), unique_set, edit.settings.barren_tries)
            except (AnswerIsNo, BadInput) as lack:
                failures[definition.name] += 1
                cause = cause or str(lack)
            else:
                added.append(edit.slot(slot.collection, offer, date=slot.date, place=slot.place, skip=skip))
                break
    return added, cause if len(added) < len(due) else None


def _own_recipe(edit: CollectionEdit, contents: CollectionContents, slot: Slot) -> Definition | None:
    try:
        return edit.definition(slot.recipe, contents.row.definitions)
    except BadInput:
        return definition_of(slot.recipe, slot.share, {}) if slot.share else None


def _recipes_like(edit: CollectionEdit, contents: CollectionContents, slot: Slot) -> dict[str, Definition]:
    """For a level with no plan: its own recipe and those of its neighbours, or else any built-in one."""
    near = contents.slots[max(slot.place - 2, 0) : slot.place + 1]
    own = [definition for one in near if (definition := _own_recipe(edit, contents, one))]
    if not _own_recipe(edit, contents, slot):
        own += [Definition(name, name) for name in built_in_recipes(edit.game)]
    return {definition.name: definition for definition in own}


def _nearest_recipe(edit: CollectionEdit, slot: Slot) -> Definition:
    """For a date from elsewhere: the built-in recipe whose first puzzle scores nearest."""

    def distance(definition: Definition) -> float:
        try:
            sound = edit.maker(definition).make(0).sound
        except BadInput:
            return inf
        return abs(float(sound.record.grade["score"]) - slot.score) if sound else inf

    return min((Definition(name, name) for name in built_in_recipes(edit.game)), key=distance)
