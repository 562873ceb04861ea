"""A collection's puzzles that are fit to play, by date, level and id."""

import logging
from collections import defaultdict
from datetime import date

from puzzlefarm.errors import quoted
from puzzlefarm.records import Record
from puzzlefarm_storage.bank import NotFound
from puzzlefarm_storage.queries.collections import CollectionContents, record_in
from puzzlefarm_storage.queries.puzzles import Damaged
from puzzlefarm_storage.tables import Slot

log = logging.getLogger(__name__)


class Playable:
    """The sound slots of a collection at one revision. It never changes, so threads can share it."""

    def __init__(self, contents: CollectionContents) -> None:
        self.name, self.kind, self.revision = contents.row.name, contents.row.kind, contents.row.revision
        self.slots = list(filter(_is_sound, contents.slots))
        self._by_id = {slot.id: slot for slot in self.slots}
        self._by_level = {slot.place: slot for slot in self.slots if slot.date is None}
        self._by_date: dict[str | None, list[Slot]] = defaultdict(list)
        for slot in self.slots:
            self._by_date[slot.date].append(slot)

    def daily(self, day: date) -> list[Record]:
        if slots := self._by_date.get(day.isoformat()):
            return list(map(record_in, slots))
        raise NotFound(f"The {self.kind} {quoted(self.name)} has no sound puzzle for {day}.")

    def level(self, number: int) -> Record:
        if slot := self._by_level.get(number):
            return record_in(slot)
        raise NotFound(f"The {self.kind} {quoted(self.name)} has no sound level {quoted(number)}.")

    def with_id(self, id_: str, last_day: date) -> Record | None:
        """Return the puzzle with this id, unless its date is after `last_day`."""
        slot = self._by_id.get(id_)
        return record_in(slot) if slot and (slot.date or "") <= last_day.isoformat() else None


def _is_sound(slot: Slot) -> bool:
    try:
        record_in(slot)
    except Damaged as damage:
        log.warning("%s", damage)
        return False
    return slot.problems is None
