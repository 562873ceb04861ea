"""Reads a file of shipped puzzles, with the level or the date that it gives each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from puzzlefarm.engine.check import Claim, read_claim, stated_rules
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.files.sheets import whole_number
from puzzlefarm.models import Model
from puzzlefarm.reading import Entry
from puzzlefarm.records import puzzle_id
from puzzlefarm.seeds import SKIPS_A_DAY
from puzzlefarm_jobs.generation.ignored_keys import PLACE_KEYS, IgnoredKeys
from puzzlefarm_publishing.calendars.build import MOST_DAYS
from puzzlefarm_publishing.calendars.weekdays import MOST_A_DAY
from puzzlefarm_publishing.editions import WITHDRAWN
from puzzlefarm_publishing.ladders.plan import MOST_LEVELS
from puzzlefarm_publishing.names import valid_name
from puzzlefarm_publishing.written_dates import WrittenDate, resolve_dates, written_date

MOST_RECORDS = MOST_DAYS * MOST_A_DAY
"""The limit on a file, which is held in memory. It is as many puzzles as `daily` can add at a time."""


@dataclass(frozen=True)
class Shipped:
    """One record of the file, with its position in the shipped collection."""

    line: int
    claim: Claim
    level: int | None
    chapter: str | None
    day: date | None
    skip: int | None
    pack: Mapping[str, Any] | None
    rules: Model | None
    """The rule settings that it was frozen with, if they differ from its pack's."""

    @property
    def id(self) -> str:
        return puzzle_id(self.claim.game.about.name, self.claim.puzzle.to_dict())


def read_shipped(
    entries: Iterable[Entry], default_game: str | None, date_order: str | None = None
) -> list[Shipped]:
    """Parse all the records of a file, and warn once of the columns and keys that are ignored.

    A line that cannot be read raises `BadInput`, because skipping it would give every later level the wrong
    number.
    """
    reader = _Reader(default_game)
    for entry in entries:
        try:
            reader.add(entry)
        except BadInput as error:
            raise BadInput(f"Line {entry.line}: {error} Nothing was adopted.") from None
    if not reader.shipped:
        raise BadInput("The file holds no records.")
    shipped = reader.shipped
    if reader.dates:
        try:
            days = resolve_dates(reader.dates, date_order)
        except BadInput as error:
            raise BadInput(f"{error} Nothing was adopted.") from None
        shipped = [replace(one, day=day) for one, day in zip(shipped, days, strict=True)]
    reader.ignored.warn(is_collection=True)
    return shipped


class _Reader:
    """Collects a file's records. Dates stay as written, since a later one may settle their order."""

    def __init__(self, default_game: str | None) -> None:
        self.shipped: list[Shipped] = []
        self.dates: list[WrittenDate] = []
        self.ignored = IgnoredKeys()
        self._default_game = default_game
        self._levels: dict[tuple[int, str] | int, Shipped] = {}
        self._has_numbers: bool | None = None
        """Whether a sheet's levels are numbers. If the first is a word such as "hard", they are no places."""

    def add(self, entry: Entry) -> None:
        claim = read_claim(entry, self._default_game)
        given = {**entry.cells, **claim.source}
        keys = {key.strip().lower(): key for key in given if given[key] not in (None, "")}
        place = {name: given[keys[name]] for name in PLACE_KEYS if name in keys}
        if "level" in place and ("date" in place or self._is_difficulty(entry)):
            del place["level"]
        self.ignored.note(entry, [WITHDRAWN, *["rules"] * bool(entry.pack), *(keys[name] for name in place)])
        if self.shipped and (
            claim.game is not self.shipped[0].claim.game or ("date" in place) != bool(self.dates)
        ):
            raise BadInput("A collection is of one game, and has dates on all its records or on none.")
        level = _whole_number(place, "level", range(1, MOST_LEVELS + 1))
        skip = _whole_number(place, "skip", range(SKIPS_A_DAY))
        one = Shipped(
            entry.line,
            claim,
            level,
            _chapter(place, entry),
            None,
            skip,
            entry.pack,
            stated_rules(entry, claim),
        )
        if "date" in place:
            self.dates.append(written_date(entry.line, str(place["date"])))
        else:
            # A numbered level that the file repeats is still one level, and is held only once.
            one = self._levels.setdefault((level, one.id) if level else len(self.shipped), one)
        if len(self._levels) > MOST_LEVELS:
            raise BadInput(f"This is one level too many, as a ladder has at most {MOST_LEVELS:,} levels.")
        if len(self.shipped) == MOST_RECORDS:
            raise BadInput(f"At most {MOST_RECORDS:,} records are adopted at a time. Split the file.")
        self.shipped.append(one)

    def _is_difficulty(self, entry: Entry) -> bool:
        if "level" not in entry.cells:
            return False
        has_number = any(map(str.isdigit, entry.cells["level"]))
        if self._has_numbers is None:
            self._has_numbers = has_number
        if has_number and not self._has_numbers:
            raise BadInput(f"`level` is {quoted(entry.cells['level'])} here, but a word on the lines above.")
        return not self._has_numbers


def _chapter(place: Mapping[str, object], entry: Entry) -> str | None:
    chapter = place.get("chapter")
    if not isinstance(chapter, str | None):
        raise BadInput("A record's `chapter` is text.")
    # In a sheet, an apostrophe keeps text from being run as a formula.
    return chapter and valid_name(chapter.removeprefix("'") if "chapter" in entry.cells else chapter)


def _whole_number(place: Mapping[str, object], key: str, allowed: range) -> int | None:
    if (value := place.get(key)) is None:
        return None
    number = whole_number(value.lower().removeprefix(key).lstrip(" #") if isinstance(value, str) else value)
    if number is not None and number in allowed:
        return number
    raise BadInput(f"`{key}` is a whole number from {allowed[0]} to {allowed[-1]:,}, not {quoted(value)}.")
