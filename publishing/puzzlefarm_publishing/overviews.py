"""Summarises collections for reports."""

from datetime import date
from itertools import groupby

from puzzlefarm.models import Json
from puzzlefarm_publishing.calendars.gaps import days_left, incomplete_dates
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary, use_of
from puzzlefarm_storage.tables import Slot


def overview_of(contents: CollectionOutline[Slot | SlotSummary], today: date) -> Json:
    """Return a collection's size and faults, with a ladder's chapters or a calendar's dates."""
    row, slots = contents.row, contents.slots
    overview: Json = {
        "name": row.name,
        "game": row.game,
        "kind": row.kind,
        "puzzles": len(slots),
        "quarantined": [use_of(slot) for slot in contents.quarantined],
        "frozen": len(frozen := contents.frozen),
        "frozen_through": (frozen[-1].date or frozen[-1].place) if frozen else None,
    }
    if not contents.is_ladder:
        first, last = (slots[0].date, slots[-1].date) if slots else (None, None)
        return overview | {
            "first": first,
            "last": last,
            "skipped": sum(bool(slot.skip) for slot in slots),
            "days_left": days_left(contents, today),
            "incomplete": list(map(str, incomplete_dates(contents))),
            "keep_ahead": row.keep_ahead,
            "salted": row.salt is not None,
        }
    chapters = []
    for name, group in groupby(slots, key=lambda slot: slot.chapter):
        levels = list(group)
        span = {"levels": [levels[0].place, levels[-1].place], "scores": [levels[0].score, levels[-1].score]}
        recipes = list(dict.fromkeys(slot.recipe for slot in levels))
        chapters.append({"name": name, **span, "recipes": recipes})
    return overview | {"chapters": chapters, "out_of_order": [use_of(slot) for slot in contents.out_of_order]}
