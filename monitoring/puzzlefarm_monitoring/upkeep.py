"""Works out which collections need repair or more dates, for the metrics, `doctor` and the page."""

from dataclasses import dataclass
from datetime import date

from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import days_left, today_in
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary, is_past, read_outlines

FEW_DAYS = 30
"""A calendar with fewer days left than this is running low."""


@dataclass(frozen=True)
class Upkeep:
    """A collection with the maintenance that it needs as of `today`."""

    outline: CollectionOutline[SlotSummary]
    today: date
    quarantined: list[SlotSummary]
    """The quarantined slots, except past dates, which are withdrawn and need no repair."""
    out_of_order: list[SlotSummary]
    days_left: int | None
    """The days that a calendar has left, or None for a ladder."""

    @property
    def needs_repair(self) -> bool:
        return bool(self.quarantined or self.out_of_order)

    @property
    def is_running_low(self) -> bool:
        return self.days_left is not None and self.days_left < FEW_DAYS


def upkeep_of(outline: CollectionOutline[SlotSummary], today: date) -> Upkeep:
    quarantined = [slot for slot in outline.quarantined if not is_past(slot, today)]
    left = None if outline.is_ladder else days_left(outline, today)
    return Upkeep(outline, today, quarantined, outline.out_of_order, left)


def read_upkeep(bank: Bank, settings: Settings) -> list[Upkeep]:
    today = today_in(bank, settings)
    return [upkeep_of(outline, today) for outline in read_outlines(bank)]
