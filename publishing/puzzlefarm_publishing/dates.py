"""Today's date, and runs of dates."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.sql import time_of


def today_in(bank: Bank, settings: Settings) -> date:
    """Return the date in the configured time zone, by the bank's clock."""
    return datetime.fromtimestamp(time_of(bank), ZoneInfo(settings.time_zone)).date()


def local_today(settings: Settings) -> date:
    """Return the date in the configured time zone by this machine's clock, which needs no bank."""
    return datetime.now(ZoneInfo(settings.time_zone)).date()


def dates_between(first: date, last: date) -> list[date]:
    """Return the dates from `first` to `last`, both included."""
    return [first + timedelta(step) for step in range((last - first).days + 1)]
