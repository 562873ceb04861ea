"""Builds and extends ladders."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.models import Json, parse
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import Built, CollectionEdit
from puzzlefarm_publishing.ladders.assign import Level
from puzzlefarm_publishing.ladders.fill import Filler, UnmetPlan
from puzzlefarm_publishing.ladders.plan import Plan, built_in_plan
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import CollectionKind, Slot


def build_ladder(edit: CollectionEdit, name: str, plan: Plan | None, rebuild: bool = False) -> Built:
    """Add the levels that the plan has and the ladder lacks, or replace them all if `rebuild` is true.

    If `plan` is None, the ladder's stored plan is used, or else the game's.
    """
    contents = edit.contents(name, CollectionKind.LADDER)
    row, earlier = contents.row, stored_plan(contents)
    if rebuild and contents.frozen:
        command = f"puzzlefarm freeze {shlex.quote(row.name)} --undo"
        raise AnswerIsNo(
            f"{quoted(row.name)} has frozen levels. To rebuild it all the same, run `{command}`."
        )
    is_chosen = bool(plan or earlier)
    plan, definitions = resolve_recipes(edit, plan or earlier or built_in_plan(edit.game), row.definitions)
    retired, kept = (contents.slots, []) if rebuild else ([], contents.slots)
    edit.require_verified(CollectionContents(row, kept))
    edit.store_definitions(CollectionContents(row, kept), definitions.values())
    amended = _assign_chapters(kept, plan)
    levels = kept_levels(CollectionContents(row, kept)) + list(_new_levels(kept, plan))
    # Raise now if a recipe is impossible under the rules. Only a repair carries on without it.
    for recipe in dict.fromkeys(recipe for level in levels for recipe in level.recipes):
        edit.maker(definitions[recipe])
    try:
        added = Filler(edit, definitions, edit.unique_set(leaving=retired)).fill(row.name, levels)
    except UnmetPlan as unmet:
        remedy = "Shorten the chapter, widen its bounds, add a recipe or bank more."
        if unmet.commands:
            remedy = f"Nothing was stored. {bank_more(unmet.commands)}"
        raise AnswerIsNo(f"{unmet} {remedy}") from None
    whole = plan if rebuild or earlier is None else _merge_plans(earlier, plan, kept)
    # An adopted ladder that takes nothing from the game's plan is still repaired from its own recipes.
    if is_chosen or added or amended:
        row.plan = whole.to_dict()
    edit.commit([Change(row, added, retired, amended)])
    return Built(row.name, len(added))


def stored_plan(contents: CollectionContents) -> Plan | None:
    """Return the plan that the ladder was built from, or None if it is new or adopted."""
    row = contents.row
    return parse(Plan, row.plan, f"The plan of {quoted(row.name)}") if row.plan else None


def resolve_recipes(edit: CollectionEdit, plan: Plan, known: Json) -> tuple[Plan, Mapping[str, Definition]]:
    """Return the plan with canonical recipe names, and the definition of each recipe."""
    chapters = []
    definitions: dict[str, Definition] = {}
    for chapter in plan.chapters:
        try:
            own = [edit.definition(typed, known) for typed in chapter.recipes]
        except BadInput as error:
            raise BadInput(f"Chapter {quoted(chapter.name)}: {error}") from None
        definitions |= {one.name: one for one in own}
        names = [one.name for one in own]
        recipes = tuple(names if chapter.in_order else dict.fromkeys(names))
        chapters.append(chapter.model_copy(update={"recipes": recipes}))
    return Plan(chapters=tuple(chapters)), definitions


def kept_levels(contents: CollectionContents) -> list[Level]:
    """Return the levels that are sound and in order. Only these constrain the scores of new ones."""
    out_of_order = {slot.place for slot in contents.out_of_order}
    sound = (slot for slot in contents.slots if slot.problems is None and slot.place not in out_of_order)
    return [Level(slot.place, slot.chapter, slot.score, is_frozen=bool(slot.frozen_rules)) for slot in sound]


def _assign_chapters(kept: Sequence[Slot], plan: Plan) -> Sequence[Slot]:
    """Give an adopted ladder without chapters those of the plan, and return the changed slots.

    Nothing changes if the plan is shorter than the ladder.
    """
    if any(slot.chapter for slot in kept) or plan.length < len(kept):
        return []
    chapters = (chapter.name for chapter in plan.chapters for _ in range(chapter.length))
    for slot, chapter in zip(kept, chapters, strict=False):
        slot.chapter = chapter
    return kept


def _new_levels(kept: Sequence[Slot], plan: Plan) -> Iterator[Level]:
    """Yield the open levels that the plan adds. They go at the end, so that no level is renumbered."""
    have, number = Counter(slot.chapter for slot in kept), len(kept)
    begun = [position for position, chapter in enumerate(plan.chapters) if have[chapter.name]]
    for position, chapter in enumerate(plan.chapters):
        if have[chapter.name] >= chapter.length:
            continue
        if (begun and position < begun[-1]) or (have[chapter.name] and kept[-1].chapter != chapter.name):
            raise BadInput(
                f"The plan gives chapter {quoted(chapter.name)} {chapter.length} levels, but the ladder has "
                f"{have[chapter.name]} there, and later chapters too. Levels are only added at the end. "
                "Pass --rebuild to start over."
            )
        for index in range(have[chapter.name], chapter.length):
            number += 1
            yield Level(number, chapter.name, None, chapter.recipes_at(index), chapter.bounds)


def _merge_plans(earlier: Plan, plan: Plan, kept: Sequence[Slot]) -> Plan:
    """Return the new plan with the earlier chapters that still have levels, which a repair needs."""
    in_use = {slot.chapter for slot in kept}
    chapters = {one.name: one for one in earlier.chapters if one.name in in_use}
    chapters |= {one.name: one for one in plan.chapters}
    return Plan.model_construct(chapters=tuple(chapters.values()))
