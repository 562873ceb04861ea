"""Tracks on which dates a calendar has each answer, so that a new daily does not feel like a recent one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from puzzlefarm_storage.tables import Slot

DAYS_APART = 15
"""Two dates with one answer should be this far apart, which leaves 14 days between them."""


class Answers:
    """The dates of each solution. Solutions are compared as they are stored, so a mirrored one is another."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self._dates: defaultdict[str, list[date]] = defaultdict(list)
        for slot in slots:
            self.add(slot.solution, date.fromisoformat(str(slot.date)))

    def add(self, solution: str, day: date) -> None:
        self._dates[solution].append(day)

    def distance(self, solution: str, day: date) -> int:
        """Return the days from `day` to the nearest date with this solution, but at most `DAYS_APART`."""
        return min([DAYS_APART, *(abs((other - day).days) for other in self._dates.get(solution, ()))])
