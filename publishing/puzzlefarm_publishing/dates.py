"""Today's date, and the number of days that a calendar has left."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.weekdays import is_day_off
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary
from puzzlefarm_storage.sql import time_of
from puzzlefarm_storage.tables import Slot


def today_in(bank: Bank, settings: Settings) -> date:
    """Return the date in the configured time zone, by the bank's clock."""
    return datetime.fromtimestamp(time_of(bank), ZoneInfo(settings.time_zone)).date()


def days_left(contents: CollectionOutline[Slot | SlotSummary], today: date) -> int:
    """Count the days from today to the first date whose puzzle is missing or quarantined.

    Planned days off, and days before the calendar starts, are not gaps.
    """
    sound = {slot.date for slot in contents.slots} - {slot.date for slot in contents.quarantined}
    if not contents.slots:
        return 0
    first, last = (date.fromisoformat(str(contents.slots[end].date)) for end in (0, -1))
    for day in map(date.fromordinal, range(max(first, today).toordinal(), last.toordinal() + 1)):
        if day.isoformat() not in sound and not is_day_off(contents.row.plan, day):
            return (day - today).days
    return max(0, (last - today).days + 1)
