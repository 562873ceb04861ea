"""Says which dates are released, by this machine's clock, so that it works with the database down."""

import time
from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from puzzlefarm.settings import Settings

_EARLIEST_ZONE = timezone(timedelta(hours=14))


class ReleaseClock:
    def __init__(self, settings: Settings, now: Callable[[], float] = time.time) -> None:
        self._zone, self._now = ZoneInfo(settings.time_zone), now
        self._opening_zone = _EARLIEST_ZONE if settings.open_early else self._zone

    def today(self) -> date:
        return datetime.fromtimestamp(self._now(), self._zone).date()

    def last_released(self) -> date:
        """Return the latest date that anyone may see."""
        return datetime.fromtimestamp(self._now(), self._opening_zone).date()

    def seconds_left_of(self, day: date) -> int:
        """Return the whole seconds until `day` ends, which may be more than 24 hours when clocks change."""
        midnight = datetime.combine(day + timedelta(1), datetime.min.time(), self._zone)
        return max(0, int(midnight.timestamp() - self._now()))
