"""Reads a column of dates as people and spreadsheets write them, and never guesses between day and month."""

import logging
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from dateutil import parser

from puzzlefarm.errors import BadInput, quoted, unknown

log = logging.getLogger(__name__)

ORDERS = ("dmy", "mdy", "ymd")
"""The orders of day, month and year in a date of three numbers."""

_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})([-/. ]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])\.?")
_SERIAL = re.compile(r"\d{5}([.,]\d+)?|\d{10,13}")
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02"))
"""dateutil fills in a missing part from a default, so a date that depends on which is incomplete."""
_LONGEST = 80
_FIRST_SHORT_YEAR = 1970


class WrittenDate(NamedTuple):
    line: int
    text: str
    readings: dict[str, date]
    """What it means in each of the orders in which it is a date."""


def written_date(line: int, text: str) -> WrittenDate:
    """Find what a text may mean, or raise `BadInput` if it is no date in any order."""
    text = text.strip().removeprefix("'")
    if _SERIAL.fullmatch(text):
        raise BadInput(f"The date {quoted(text)} is a program's number for it. Format the column as dates.")
    readings = _readings(text) if len(text) <= _LONGEST else {}
    if not readings:
        raise BadInput(f"{quoted(text)} is not a whole date, such as 2027-01-31 or 31 January 2027.")
    return WrittenDate(line, text, readings)


def _readings(text: str) -> dict[str, date]:
    try:
        return dict.fromkeys(ORDERS, date.fromisoformat(text))
    except ValueError:
        numbers = _NUMBERS.search(text)
    if numbers is None:
        return dict.fromkeys(ORDERS, day) if (day := _parsed(text, text)) else {}
    # dateutil swaps day and month where it must, so it is given them in an order that leaves no choice.
    readings = {}
    for order in ORDERS:
        part = dict(zip("ymd" if len(numbers[1]) == 4 else order, numbers.group(1, 3, 4), strict=True))
        if len(part["y"]) in (2, 4) and len(part["m"]) <= 2 and len(part["d"]) <= 2 and int(part["m"]) <= 12:
            year = int(part["y"])
            year = year if len(part["y"]) == 4 else _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
            iso = f"{year:04}-{part['m']:0>2}-{part['d']:0>2}"
            if day := _parsed(text.replace(numbers[0], iso, 1), text):
                readings[order] = day
    return readings


def _parsed(text: str, as_written: str) -> date | None:
    try:
        one, other = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if one.tzinfo and one.time() != time():
        raise BadInput(f"{quoted(as_written)} is on different days in different places. Give the date alone.")
    return one.date() if one.date() == other.date() else None


def _zone(name: str | None, offset: int | None) -> int | None:
    """Stand in for any time zone, since it matters only whether there is one."""
    return None if name is None and offset is None else 0


def resolve_dates(column: Sequence[WrittenDate], order: str | None = None) -> list[date]:
    """Return the dates in the one order that fits them all, or in `order`. Raises `BadInput` if in doubt."""
    if order is not None and order.lower() not in ORDERS:
        raise unknown("date order", order, ORDERS)
    orders = list(ORDERS) if order is None else [order.lower()]
    for one in column:
        orders = [each for each in orders if each in one.readings]
        if not orders:
            where = f"the order {order}" if order else "the order of the dates above it"
            raise BadInput(f"Line {one.line}: {quoted(one.text)} is not a date in {where}.")
    meanings = {each: [one.readings[each] for one in column] for each in orders}
    # 13/03/27 could be in 2013, but not if the next date would then be a year later.
    if "ymd" in meanings and any(_span(days) < _span(meanings["ymd"]) for days in meanings.values()):
        del meanings["ymd"]
    doubtful = [one for one in column if len({one.readings[each] for each in meanings}) > 1]
    if not doubtful:
        return next(iter(meanings.values()))
    first = doubtful[0]
    if set(meanings) == {"dmy", "mdy"} and all(map(_has_full_stops, doubtful)):
        log.info("Dates with full stops, such as %s, are read with the day first.", quoted(first.text))
        return meanings["dmy"]
    either = " or ".join(f"{_in_words(first.readings[each])} ({each})" for each in meanings)
    raise BadInput(
        f"Line {first.line}: {quoted(first.text)} could be {either}, and no other date settles which is the "
        "day and which the month. Say which with --date-order, or write dates as 2027-01-31."
    )


def _span(days: Sequence[date]) -> int:
    return (max(days) - min(days)).days


def _has_full_stops(one: WrittenDate) -> bool:
    numbers = _NUMBERS.search(one.text)
    return numbers is not None and numbers[2] == "."


def _in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
