"""Works out which collections need repair or more dates, for the metrics, `doctor` and the page."""

from dataclasses import dataclass
from datetime import date

from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.gaps import days_left, incomplete_dates
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary, read_outlines

FEW_DAYS = 30
"""A calendar with fewer days left than this is running low."""
VERY_FEW_DAYS = 7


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
    incomplete: list[date]
    """The dates from today on that lack one of their calendar's recipes."""

    @property
    def needs_repair(self) -> bool:
        return bool(self.repairable or self.out_of_order)

    @property
    def repairable(self) -> list[SlotSummary]:
        return [slot for slot in self.quarantined if not slot.frozen_rules]

    @property
    def frozen_but_unsound(self) -> list[SlotSummary]:
        return [slot for slot in self.quarantined if slot.frozen_rules]

    @property
    def is_running_low(self) -> bool:
        return self._has_fewer_days_than(FEW_DAYS)

    @property
    def is_running_out(self) -> bool:
        return self._has_fewer_days_than(VERY_FEW_DAYS)

    def _has_fewer_days_than(self, days: int) -> bool:
        # A calendar that is kept only a few days ahead is not short while it has them.
        return self.days_left is not None and self.days_left < min(days, self.outline.row.keep_ahead or days)


def upkeep_of(outline: CollectionOutline[SlotSummary], today: date) -> Upkeep:
    quarantined = outline.quarantined_from(today)
    left = None if outline.is_ladder else days_left(outline, today)
    return Upkeep(outline, today, quarantined, outline.out_of_order, left, incomplete_dates(outline, today))


def read_upkeep(bank: Bank, settings: Settings) -> list[Upkeep]:
    today = today_in(bank, settings)
    return [upkeep_of(outline, today) for outline in read_outlines(bank)]
