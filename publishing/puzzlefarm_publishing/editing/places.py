"""Reads and writes places: a level's number, or a date with `:RECIPE` where the date has several puzzles."""

import re
from datetime import date

from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.seeds import parse_date
from puzzlefarm_storage.queries.collections import CollectionContents, CollectionOutline, SlotSummary
from puzzlefarm_storage.tables import Slot


def place_of(contents: CollectionOutline[Slot | SlotSummary], slot: Slot | SlotSummary) -> str:
    """Return the shortest place that names just this slot. Puzzles that share a recipe go by position."""
    if slot.date is None:
        return str(slot.place)
    recipes = [one.recipe for one in contents.slots if one.date == slot.date]
    if len(recipes) == 1:
        return slot.date
    return f"{slot.date}:{slot.recipe if recipes.count(slot.recipe) == 1 else slot.place}"


def slot_at(contents: CollectionContents, typed: str, today: date) -> Slot:
    """Return the one slot at a place. Raise `BadInput` if it has none or several."""
    _, slots = _read(contents, typed, today)
    if not slots:
        raise BadInput(f"{quoted(contents.row.name)} has no puzzle for {typed.strip()}.")
    if slots[1:]:
        places = ", ".join(place_of(contents, slot) for slot in slots)
        raise BadInput(f"{slots[0].date} has several puzzles. Choose from {places}.")
    return slots[0]


def slots_through(contents: CollectionContents, typed: str, today: date) -> list[Slot]:
    """Return the slots up to a place, which is included. It may be a day off, but not past the end."""
    day, slots = _read(contents, typed, today)
    last = (day, slots[-1].place if slots else 0)
    return [slot for slot in contents.slots if (slot.date or "", slot.place) <= last]


def _read(contents: CollectionContents, typed: str, today: date) -> tuple[str, list[Slot]]:
    """Return a place's date, which is empty in a ladder, and its slots."""
    name, slots, text = quoted(contents.row.name), contents.slots, typed.strip().lower()
    if not slots:
        raise BadInput(f"{name} has no puzzles.")
    if contents.is_ladder:
        number = re.fullmatch(r"(?:level *)?([0-9]{1,9})", text)
        if found := [slot for slot in slots if number and slot.place == int(number[1])]:
            return "", found
        raise BadInput(f"{name} is a ladder with levels 1 to {slots[-1].place}, and has no {quoted(typed)}.")
    written, _, recipe = text.partition(":")
    day = str(today if written == "today" else parse_date(written))
    if not str(slots[0].date) <= day <= str(slots[-1].date):
        raise BadInput(f"{name} runs from {slots[0].date} to {slots[-1].date}, and has no {day}.")
    on_day = [slot for slot in slots if slot.date == day]
    found = [slot for slot in on_day if recipe in ("", slot.recipe.lower(), str(slot.place))]
    if recipe and not found:
        raise unknown(f"recipe on {day},", recipe, [slot.recipe for slot in on_day])
    return day, found
