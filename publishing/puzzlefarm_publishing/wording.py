"""Formats counts and lists for messages."""

from collections.abc import Iterable, Sequence

from puzzlefarm_storage.queries.collections import SlotSummary, label_of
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
