"""Counts and lists, as messages about collections give them."""

from collections.abc import Iterable, Sequence

from puzzlefarm_storage.queries.collections import SlotSummary, label_of
from puzzlefarm_storage.tables import Slot


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(words: Sequence[str], most: int = 8) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def labels_of(slots: Iterable[Slot | SlotSummary]) -> list[str]:
    """A date comes once, however many puzzles it has."""
    return list(dict.fromkeys(map(label_of, slots)))


def listed(slots: Iterable[Slot | SlotSummary]) -> str:
    return first_few(labels_of(slots))
