"""Builds and extends ladders."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.models import Json, parse
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.editing.transaction import Built, CollectionEdit
from puzzlefarm_publishing.ladders.assign import Level
from puzzlefarm_publishing.ladders.fill import Filler, Unmet
from puzzlefarm_publishing.ladders.plan import Chapter, Plan, built_in_plan
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import CollectionKind, Slot


def build_ladder(edit: CollectionEdit, name: str, plan: Plan | None, rebuild: bool = False) -> Built:
    """With no plan, it takes the one that it was last built from, or else the game's."""
    contents = edit.contents(name, CollectionKind.LADDER)
    row, earlier = contents.row, stored_plan(contents)
    plan, definitions = with_definitions(edit, plan or earlier or built_in_plan(edit.game), row.definitions)
    retired, kept = (contents.slots, []) if rebuild else ([], contents.slots)
    edit.refuse_unchecked(CollectionContents(row, kept))
    named = _name_adopted(kept, plan)
    places = kept_places(CollectionContents(row, kept)) + list(_new_places(kept, plan))
    # Only a repair goes on without a recipe that is impossible.
    for recipe in dict.fromkeys(recipe for place in places for recipe in place.recipes):
        edit.maker(definitions[recipe])
    try:
        added = Filler(edit, definitions, edit.unique_set(leaving=retired)).fill(row.name, places)
    except Unmet as unmet:
        raise AnswerIsNo(
            f"{unmet} Shorten the chapter, widen its bounds, add a recipe or bank more."
        ) from None
    whole = plan if rebuild or earlier is None else _joined(earlier, plan, kept)
    row.plan = whole.to_dict()
    row.definitions = row.definitions | {recipe: one.to_dict() for recipe, one in definitions.items()}
    edit.commit([Change(row, added, retired, named)])
    return Built(row.name, len(added))


def stored_plan(contents: CollectionContents) -> Plan | None:
    row = contents.row
    return parse(Plan, row.plan, f"The plan of {quoted(row.name)}") if row.plan else None


def with_definitions(edit: CollectionEdit, plan: Plan, known: Json) -> tuple[Plan, Mapping[str, Definition]]:
    """The plan with its recipes under their own names, and what they are."""
    chapters = []
    definitions: dict[str, Definition] = {}
    for chapter in plan.chapters:
        try:
            own = [edit.definition(typed, known) for typed in chapter.recipes]
        except BadInput as error:
            raise BadInput(f"Chapter {quoted(chapter.name)}: {error}") from None
        definitions |= {one.name: one for one in own}
        names = [one.name for one in own]
        chapters.append(
            chapter.model_copy(update={"recipes": tuple(names if chapter.in_order else dict.fromkeys(names))})
        )
    return Plan(chapters=tuple(chapters)), definitions


def kept_places(contents: CollectionContents) -> list[Level]:
    """The levels that are sound and in order. The others bind no choice."""
    astray = {slot.place for slot in contents.out_of_order}
    sound = (slot for slot in contents.slots if slot.problems is None and slot.place not in astray)
    return [Level(slot.place, slot.chapter, slot.score) for slot in sound]


def _name_adopted(kept: Sequence[Slot], plan: Plan) -> Sequence[Slot]:
    """Levels that came without chapters are taken for the start of a plan that is long enough."""
    if any(slot.chapter for slot in kept) or plan.length < len(kept):
        return []
    chapters = (chapter.name for chapter in plan.chapters for _ in range(chapter.length))
    for slot, chapter in zip(kept, chapters, strict=False):
        slot.chapter = chapter
    return kept


def _new_places(kept: Sequence[Slot], plan: Plan) -> Iterator[Level]:
    """Levels are only added at the end, so that none gets another number."""
    have, level = Counter(slot.chapter for slot in kept), len(kept)
    begun = [place for place, chapter in enumerate(plan.chapters) if have[chapter.name]]
    for place, chapter in enumerate(plan.chapters):
        if have[chapter.name] >= chapter.length:
            continue
        if (begun and place < begun[-1]) or (have[chapter.name] and kept[-1].chapter != chapter.name):
            raise BadInput(
                f"The plan gives chapter {quoted(chapter.name)} {chapter.length} levels, but the ladder has "
                f"{have[chapter.name]} there, and later chapters too. Levels are only added at the end. "
                "Pass --rebuild to start over."
            )
        for index in range(have[chapter.name], chapter.length):
            level += 1
            yield Level(level, chapter.name, None, chapter.recipes_at(index), chapter.bounds)


def _joined(earlier: Plan, plan: Plan, kept: Sequence[Slot]) -> Plan:
    """A repair still needs the chapters that the ladder has and the new plan leaves out."""
    chapters: dict[str, Chapter] = {
        one.name: one for one in earlier.chapters if any(slot.chapter == one.name for slot in kept)
    }
    return Plan.model_construct(
        chapters=tuple((chapters | {one.name: one for one in plan.chapters}).values())
    )
