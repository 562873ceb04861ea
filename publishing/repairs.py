"""Replaces the levels and dates that are quarantined, vetoed or out of order, and no others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from publishing.calendars import puzzle_for
from publishing.choosing import Place
from publishing.company import Company
from publishing.desk import Desk, at_desk, today_in
from publishing.filling import fill
from publishing.ladders import kept_places, stored_plan, with_definitions
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.climbs import OUT_OF_ORDER
from puzzlefarm.errors import BadInput
from puzzlefarm.models import Json
from puzzlefarm.rechecking import definition_of
from puzzlefarm.recipes import Definition
from puzzlefarm.settings import Settings
from storage.bank import Bank
from storage.collections import Change, Contents, is_past, read_collection, read_collections, use_of
from storage.tables import Slot


@dataclass(frozen=True)
class Replacement:
    old: Slot
    new: Slot

    @property
    def problems(self) -> list[str]:
        return (self.old.problems or OUT_OF_ORDER).split(",")

    def to_dict(self) -> Json:
        return use_of(self.old) | {"problems": self.problems, "old": self.old.id, "new": self.new.id}


@dataclass
class Repair:
    replaced: list[Replacement] = field(default_factory=list)
    left: list[Slot] = field(default_factory=list)
    """Past dates, which stay withdrawn."""

    def add(self, other: "Repair") -> None:
        self.replaced += other.replaced
        self.left += other.left

    def to_dict(self) -> Json:
        left = [use_of(slot) | {"id": slot.id} for slot in self.left]
        return {"replaced": [one.to_dict() for one in self.replaced], "withdrawn": left}


def repair_collections(bank: Bank, settings: Settings, name: str | None, past: bool = False) -> Repair:
    """The one that is named, or all. Each game's are mended together, or not at all."""
    rows = [one.row for one in (read_collections(bank) if name is None else [read_collection(bank, name)])]
    names, today, done = [row.name for row in rows], None if past else today_in(bank, settings), Repair()
    for game in dict.fromkeys(row.game for row in rows):
        done.add(at_desk(bank, load_game(game), settings, lambda desk: repair(desk, names, today)))
    return done


def repair(desk: Desk, names: Sequence[str], today: date | None, only_ids: Sequence[str] = ()) -> Repair:
    """Dates before `today` are left alone. With `only_ids`, so are all other puzzles."""
    outcome, work = Repair(), []
    for contents in (one for one in desk.shelf.collections if one.row.name in names):
        desk.refuse_unchecked(contents.slots)
        faulty = [*contents.quarantined, *contents.out_of_order]
        faulty = [slot for slot in faulty if slot.id in only_ids or not only_ids]
        outcome.left += [slot for slot in faulty if today and is_past(slot, today)]
        if due := [slot for slot in faulty if not (today and is_past(slot, today))]:
            work.append((contents, due))
    # A level that is only out of order stays in the way, so that nobody meets it twice.
    company = desk.company(leaving=(slot for _, due in work for slot in due if slot.problems))
    changes = []
    for contents, due in sorted(work, key=lambda one: not one[0].is_ladder):
        replaced = (_new_levels if contents.is_ladder else _new_dates)(desk, contents, due, company)
        changes.append(Change(contents.row, [one.new for one in replaced], due))
        outcome.replaced += replaced
    if changes:
        desk.commit(changes)
    return outcome


def _new_levels(desk: Desk, contents: Contents, due: Sequence[Slot], company: Company) -> list[Replacement]:
    plan, chapters, definitions = stored_plan(contents), {}, {}
    if plan:
        plan, known = with_definitions(desk, plan, contents.row.definitions)
        chapters, definitions = {chapter.name: chapter for chapter in plan.chapters}, dict(known)
    places, old = kept_places(contents), {slot.place: slot for slot in due}
    index: Counter[str | None] = Counter()
    for slot in contents.slots:
        chapter = chapters.get(slot.chapter or "")
        if slot.place in old and chapter:
            places.append(
                Place(slot.place, slot.chapter, None, chapter.recipes_at(index[slot.chapter]), chapter.bounds)
            )
        elif slot.place in old:
            own = _recipes_like(desk, contents, slot)
            definitions |= own
            places.append(Place(slot.place, slot.chapter, None, tuple(own)))
        index[slot.chapter] += 1
    chosen = fill(desk, sorted(places, key=lambda place: place.level), definitions, company)
    return [
        Replacement(
            old[place.level], desk.slot(contents.row.name, offer, place=place.level, chapter=place.chapter)
        )
        for place, offer in chosen.items()
    ]


def _new_dates(desk: Desk, contents: Contents, due: Sequence[Slot], company: Company) -> list[Replacement]:
    replaced = []
    for slot in due:
        definition = _own_recipe(desk, contents, slot) or _nearest_recipe(desk, slot)
        day = date.fromisoformat(str(slot.date))
        offer, skip = puzzle_for(day, desk.maker(definition), company, desk.settings.barren_tries)
        new = desk.slot(slot.collection, offer, date=slot.date, place=slot.place, skip=skip)
        replaced.append(Replacement(slot, new))
    return replaced


def _own_recipe(desk: Desk, contents: Contents, slot: Slot) -> Definition | None:
    try:
        return desk.definition(slot.recipe, contents.row.definitions)
    except BadInput:
        return definition_of(slot.recipe, slot.share, {}) if slot.share else None


def _recipes_like(desk: Desk, contents: Contents, slot: Slot) -> dict[str, Definition]:
    """For a level with no plan: its own recipe and those of its neighbours, or else any built-in one."""
    near = contents.slots[max(slot.place - 2, 0) : slot.place + 1]
    own = [definition for one in near if (definition := _own_recipe(desk, contents, one))]
    if not _own_recipe(desk, contents, slot):
        own += [Definition(name, name) for name in built_in_recipes(desk.game)]
    return {definition.name: definition for definition in own}


def _nearest_recipe(desk: Desk, slot: Slot) -> Definition:
    """For a date from elsewhere: the built-in recipe whose first puzzle scores nearest."""
    makers = [desk.maker(Definition(name, name)) for name in built_in_recipes(desk.game)]
    scores = {maker: sound.record.grade["score"] for maker in makers if (sound := maker.harvest(0).sound)}
    return min(scores, key=lambda maker: abs(scores[maker] - slot.score)).definition
