"""Which date it is for a studio, and how far a calendar reaches beyond it."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.weekdays import is_day_off
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary
from puzzlefarm_storage.sql import time_of
from puzzlefarm_storage.tables import Slot


def today_in(bank: Bank, settings: Settings) -> date:
    return datetime.fromtimestamp(time_of(bank), ZoneInfo(settings.time_zone)).date()


def days_left(contents: CollectionOutline[Slot | SlotSummary], today: date) -> int:
    """From today up to the first date that lacks a puzzle or has a quarantined one, once it has begun."""
    sound = {slot.date for slot in contents.slots} - {slot.date for slot in contents.quarantined}
    if not contents.slots:
        return 0
    first, last = (date.fromisoformat(str(contents.slots[end].date)) for end in (0, -1))
    for day in map(date.fromordinal, range(max(first, today).toordinal(), last.toordinal() + 1)):
        if day.isoformat() not in sound and not is_day_off(contents.row.plan, day):
            return (day - today).days
    return max(0, (last - today).days + 1)
