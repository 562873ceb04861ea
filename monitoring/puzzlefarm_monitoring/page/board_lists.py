"""Lists of boards: a part of a ladder or a calendar, or all that a re-verification hit."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import islice
from math import ceil
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.records import Record
from puzzlefarm.seeds import parse_date
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.report import full_report
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_storage.bank import Bank, NotFound
from puzzlefarm_storage.queries.collections import (
    CollectionContents,
    label_of,
    read_collection,
    record_in,
    use_in_words,
)
from puzzlefarm_storage.queries.puzzles import QUARANTINE
from puzzlefarm_storage.queries.references import stored_record
from puzzlefarm_storage.queries.reverifications import read_reverification
from puzzlefarm_storage.tables import Slot

ItemT = TypeVar("ItemT")

_BOARDS_ON_A_PAGE = 24
_MOST_IN_STOCK = 10_000
_CHOICES = ("name", "chapter", "from", "to", "show")


class Card(NamedTuple):
    record: Record
    heading: str = ""
    tags: Sequence[str] = ()
    note: str = ""


class Pages(NamedTuple):
    """One page of a list, with the links to those beside it."""

    number: int
    last: int
    earlier: str | None
    later: str | None


def collection_context(bank: Bank, settings: Settings, query: Mapping[str, str]) -> dict[str, Any]:
    """Select by `chapter`, by `from` and `to`, which are levels or dates, and by `show`=faults."""
    try:
        contents = read_collection(bank, query.get("name", ""))
    except BadInput as error:
        raise NotFound(str(error)) from None
    today, chosen = today_in(bank, settings), {key: query[key] for key in _CHOICES if query.get(key)}
    # An editor most often wants the dates to come, and not the calendar's whole past.
    if chosen.keys() == {"name"} and any((slot.date or "") >= str(today) for slot in contents.slots):
        chosen["from"] = str(today)
    misordered = {slot.number for slot in contents.out_of_order}
    slots = [
        slot
        for slot in _between(contents, chosen.get("from"), chosen.get("to"))
        if chosen.get("chapter") in (None, slot.chapter)
        and (chosen.get("show") != "faults" or slot.problems or slot.number in misordered)
    ]
    shown, pages = _page_of(slots, chosen, query)
    monday = today + timedelta(7 - today.weekday())
    return {
        "contents": contents,
        "chosen": chosen,
        "total": len(slots),
        "cards": [_card(slot, slot.number in misordered, today) for slot in shown],
        "pages": pages,
        "chapters": list(dict.fromkeys(slot.chapter for slot in contents.slots if slot.chapter)),
        "spans": {"Today": (today, today), "Next week": (monday, monday + timedelta(6))},
    }


def _between(contents: CollectionContents, first: str | None, last: str | None) -> list[Slot]:
    if contents.is_ladder:
        least, most = _number(first or "1", "level"), _number(last or "999999", "level")
        return [slot for slot in contents.slots if least <= slot.place <= most]
    start, end = parse_date(first) if first else date.min, parse_date(last) if last else date.max
    return [slot for slot in contents.slots if str(start) <= str(slot.date) <= str(end)]


def _card(slot: Slot, is_out_of_order: bool, today: date) -> Card:
    tags = {"today": slot.date == str(today), "frozen": slot.frozen_rules, OUT_OF_ORDER: is_out_of_order}
    weekday = date.fromisoformat(slot.date).strftime("%a ") if slot.date else ""
    heading = weekday + label_of(slot).capitalize()
    return Card(record_in(slot), heading, [tag for tag, holds in tags.items() if holds], slot.chapter or "")


def reverification_context(bank: Bank, query: Mapping[str, str]) -> dict[str, Any]:
    """List the levels and dates that it reported, and then the banked puzzles."""
    row = read_reverification(bank, _number(query.get("id", ""), "re-verification"))
    report = full_report(bank, row)
    hits = [(one.id, use_in_words(one.use), one.result, one.message) for one in report.slots]
    hits += [(one.id, "In stock", one.result, one.message) for one in islice(report.affected, _MOST_IN_STOCK)]
    shown, pages = _page_of(hits, {"id": str(row.id)}, query)
    cards = []
    for id_, heading, result, message in shown:
        record = stored_record(bank, id_)
        cards.append(Card(record, heading, [result], "" if QUARANTINE in record.extras else message or ""))
    is_cut = len(hits) - len(report.slots) == _MOST_IN_STOCK
    return {"report": report, "total": len(hits), "is_cut": is_cut, "cards": cards, "pages": pages}


def _page_of(
    items: list[ItemT], chosen: Mapping[str, str], query: Mapping[str, str]
) -> tuple[list[ItemT], Pages]:
    count = max(1, ceil(len(items) / _BOARDS_ON_A_PAGE))
    number = min(max(1, _number(query.get("page") or "1", "page")), count)
    earlier, later = (
        f"?{urlencode({**chosen, 'page': one})}" if 1 <= one <= count else None
        for one in (number - 1, number + 1)
    )
    return items[(number - 1) * _BOARDS_ON_A_PAGE :][:_BOARDS_ON_A_PAGE], Pages(number, count, earlier, later)


def _number(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise BadInput(f"{quoted(text)} is not the number of a {what}.")
    return int(text)
