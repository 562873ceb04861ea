"""Formats counts, lists and places for messages."""

import shlex
from collections.abc import Iterable, Sequence
from datetime import date

from puzzlefarm.errors import quoted
from puzzlefarm_publishing.editing.places import place_of
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary, label_of
from puzzlefarm_storage.tables import Slot


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 level" or "1,200 levels"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(words: Sequence[str], most: int = 8) -> str:
    """Join the first `most` words with commas, and say how many more there are."""
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def labels_of(slots: Iterable[Slot | SlotSummary]) -> list[str]:
    """Return the slots' labels. A date appears once, however many puzzles it has."""
    return list(dict.fromkeys(map(label_of, slots)))


def listed(slots: Iterable[Slot | SlotSummary]) -> str:
    """Name the first few of these levels or dates."""
    return first_few(labels_of(slots))


def where_in_words(slot: Slot) -> str:
    """Name a slot at the start of a sentence."""
    return f"{label_of(slot).capitalize()} of {quoted(slot.collection)}"


def being_played(slots: Iterable[Slot], today: date) -> list[str]:
    """Return a warning for each of these slots that is one of today's."""
    todays = (slot for slot in slots if slot.date == today.isoformat())
    return [f"{where_in_words(slot)} is today's puzzle, so people are playing it now." for slot in todays]


def how_to_replace(outline: CollectionOutline[Slot | SlotSummary], slot: Slot | SlotSummary) -> str:
    command = shlex.join(["puzzlefarm", "replace", outline.row.name, place_of(outline, slot)])
    return f"To change it all the same, run `{command}`."
