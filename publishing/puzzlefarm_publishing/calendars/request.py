"""Turns the options of `daily` into the dates to fill, with defaults from the calendar as it stands."""

from dataclasses import dataclass
from datetime import date, timedelta

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.seeds import parse_date
from puzzlefarm_publishing.calendars.build import MOST_DAYS, Keeping, dates_from, last_kept
from puzzlefarm_storage.queries.collections import CollectionContents


@dataclass(frozen=True)
class DateOptions:
    """The options as a user typed them. Raises `BadInput` for those that do not go together."""

    first: str | None = None
    days: int | None = None
    keep_ahead: int | None = None
    is_salted: bool = True

    def __post_init__(self) -> None:
        if self.days is None and self.keep_ahead is None:
            raise BadInput("Say how many dates to make, with --days N or --keep-ahead DAYS.")
        if self.keep_ahead is not None and not 0 <= self.keep_ahead < MOST_DAYS:
            raise BadInput(f"--keep-ahead is from 0 to {MOST_DAYS - 1:,} days, not {self.keep_ahead:,}.")
        if self.keep_ahead is None and not self.is_salted:
            raise BadInput("Only a calendar that is made with --keep-ahead has a salt. Leave out --no-salt.")

    def resolve(self, existing: CollectionContents | None, today: date) -> tuple[list[date], Keeping | None]:
        """Return the dates to fill now, and any change to how the calendar is kept."""
        first = self._first_date(existing, today)
        dates = [] if self.days is None else dates_from(first, self.days)
        if self.keep_ahead:
            kept = dates_from(first, (last_kept(first, self.keep_ahead, today) - first).days + 1)
            dates = max(dates, kept, key=len)
        elif not dates and existing is None:
            raise BadInput("--keep-ahead 0 stops keeping a calendar filled, and there is none of that name.")
        return dates, None if self.keep_ahead is None else Keeping(self.keep_ahead, first, self.is_salted)

    def _first_date(self, existing: CollectionContents | None, today: date) -> date:
        if self.first is not None:
            return today if self.first.strip().lower() == "today" else parse_date(self.first)
        if self.keep_ahead or self.days is None:
            # Repeating the command must not bring forward the start of a calendar that has yet to begin.
            start = existing.row.keep_from if existing else None
            return max(today, date.fromisoformat(start)) if start else today
        if existing is None or not existing.slots:
            raise BadInput("A new calendar needs its first date. Pass --from YYYY-MM-DD, or --from today.")
        if existing.is_ladder:
            raise BadInput(f"{quoted(existing.row.name)} is a ladder, so it has no dates.")
        return date.fromisoformat(str(existing.slots[-1].date)) + timedelta(1)
