"""Starts re-verification by itself: once for each date, and at once for code that the bank has not seen."""

import logging
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from puzzlefarm.catalog import working_games
from puzzlefarm.settings import NEVER, Settings
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_storage.bank import Bank

log = logging.getLogger(__name__)


def latest_night(now: float, settings: Settings) -> date | None:
    """The last date whose hour has come. After a long stop only that one runs, since it covers the rest."""
    if settings.reverify_at == NEVER:
        return None
    zone = ZoneInfo(settings.time_zone)
    today = datetime.fromtimestamp(now, zone).date()
    # As instants, so that an hour which the clocks skip or repeat is still one moment.
    due = datetime.combine(today, time.fromisoformat(settings.reverify_at), zone).timestamp()
    return today if now >= due else today - timedelta(days=1)


class Nightly:
    def __init__(self, bank: Bank, settings: Settings) -> None:
        self._bank = bank
        self._settings = settings
        self._games = list(working_games())

    def look(self, now: float) -> None:
        for game in request_unattended(
            self._bank, self._games, self._settings, latest_night(now, self._settings)
        ):
            log.info("Re-verifying %s.", game)
