"""Starts unattended re-verification: once each night, and at once for code that the bank has not seen."""

import logging
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from puzzlefarm.game import AnyGame
from puzzlefarm.settings import NEVER, Settings
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_storage.bank import Bank

log = logging.getLogger(__name__)


def latest_night(now: float, settings: Settings) -> date | None:
    """Return the latest date on which `reverify_at` has passed, or None if nightly runs are off.

    After a long stop only that date runs, because its run covers the dates that were missed.
    """
    if settings.reverify_at == NEVER:
        return None
    zone = ZoneInfo(settings.time_zone)
    today = datetime.fromtimestamp(now, zone).date()
    # Compare timestamps, so that a time which daylight saving skips or repeats still comes exactly once.
    due = datetime.combine(today, time.fromisoformat(settings.reverify_at), zone).timestamp()
    return today if now >= due else today - timedelta(days=1)


def request_due(bank: Bank, games: Sequence[AnyGame], settings: Settings, now: float) -> None:
    """Request each game's re-verification if the night's run is due, or if the game's code is new."""
    for game in request_unattended(bank, games, settings, latest_night(now, settings)):
        log.info("Re-verifying %s.", game)
