"""Reads the levels or dates that an app has already shipped."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from puzzlefarm.engine.check import Claim, read_claim
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.reading import Entry
from puzzlefarm.records import puzzle_id
from puzzlefarm.seeds import SKIPS_A_DAY, parse_date
from puzzlefarm_publishing.calendars.build import MOST_DAYS
from puzzlefarm_publishing.calendars.weekdays import MOST_A_DAY
from puzzlefarm_publishing.ladders.plan import MOST_LEVELS
from puzzlefarm_publishing.names import valid_name

MOST_RECORDS = MOST_DAYS * MOST_A_DAY
"""A file is held in memory until all of it is adopted. This is as many as `daily` can add at a time."""


@dataclass(frozen=True)
class Shipped:
    line: int
    claim: Claim
    level: int | None
    chapter: str | None
    day: date | None
    skip: int | None
    pack: Mapping[str, Any] | None

    @property
    def id(self) -> str:
        return puzzle_id(self.claim.game.about.name, self.claim.puzzle.to_dict())


def read_shipped(entries: Iterable[Entry], default_game: str | None) -> list[Shipped]:
    """A line that cannot be read stops it all, as every later level would get the wrong number."""
    shipped: list[Shipped] = []
    levels: dict[tuple[int, str] | int, Shipped] = {}
    for entry in entries:
        try:
            one = _shipped(entry, default_game)
            first = shipped[0] if shipped else one
            if one.claim.game is not first.claim.game or (one.day is None) != (first.day is None):
                raise BadInput("A collection is of one game, and has dates on all its records or on none.")
            if one.day is None:
                # A numbered level that the file repeats is still one level, and is held only once.
                one = levels.setdefault((one.level, one.id) if one.level else len(shipped), one)
            if len(levels) > MOST_LEVELS:
                raise BadInput(f"This is one level too many, as a ladder has at most {MOST_LEVELS:,} levels.")
            if len(shipped) == MOST_RECORDS:
                raise BadInput(f"At most {MOST_RECORDS:,} records are adopted at a time. Split the file.")
            shipped.append(one)
        except BadInput as error:
            raise BadInput(f"Line {entry.line}: {error} Nothing was adopted.") from None
    if not shipped:
        raise BadInput("The file holds no records.")
    return shipped


def _shipped(entry: Entry, default_game: str | None) -> Shipped:
    claim = read_claim(entry, default_game)
    chapter, day = claim.source.get("chapter"), claim.source.get("date")
    if not isinstance(chapter, str | None) or not isinstance(day, str | None):
        raise BadInput("A record's `chapter` and `date` are text.")
    level = _whole_number(claim.source, "level", range(1, MOST_LEVELS + 1))
    skip = _whole_number(claim.source, "skip", range(SKIPS_A_DAY))
    return Shipped(
        entry.line,
        claim,
        level,
        valid_name(chapter) if chapter else None,
        parse_date(day) if day else None,
        skip,
        entry.pack,
    )


def _whole_number(record: Mapping[str, object], key: str, allowed: range) -> int | None:
    value = record.get(key)
    if value is None or (type(value) is int and value in allowed):
        return value
    raise BadInput(f"`{key}` is a whole number from {allowed[0]} to {allowed[-1]:,}, not {quoted(value)}.")
