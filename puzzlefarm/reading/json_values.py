"""Reads records from JSON Lines, arrays, packs, and objects that span several lines."""

from collections.abc import Generator, Iterator
from typing import cast

from puzzlefarm.models import Json
from puzzlefarm.reading.entries import NOT_A_RECORD, TOO_LONG, Entry
from puzzlefarm.reading.scanning import Scanner, TooLong


def json_entries(scanner: Scanner, count: int) -> Iterator[Entry]:
    """Yield the entries of the next record, array or pack. `count` is the number of earlier entries."""
    if scanner.opens_array():
        yield from _array_entries(scanner, count)
        return
    try:
        entry = scanner.entry_within_limit(scanner.line)
    except TooLong:
        yield from _long_pack_entries(scanner, count)
    else:
        yield from _unpacked(entry, count)
    # Lines that were copied out of an array keep their commas.
    scanner.take(",", on_this_line=True)


def _unpacked(entry: Entry, count: int) -> list[Entry]:
    """Return the records of a pack, or the entry itself if it is not a pack."""
    value = entry.value
    if isinstance(value, dict) and "puzzle" not in value:
        packed = value.get("puzzles")
        if packed and isinstance(packed, list):
            return [Entry(place, one, pack=value) for place, one in enumerate(packed, count + 1)]
    return [entry]


def _long_pack_entries(scanner: Scanner, count: int) -> Iterator[Entry]:
    """Stream a pack one record at a time. Any other value of this length is a fault."""
    pack = scanner.open_pack()
    if pack is None:
        yield scanner.fault(scanner.line, TOO_LONG)
        return
    last = yield from _array_entries(scanner, count, pack)
    if last is not None:
        rest = scanner.close_pack(last + 1)
        if rest.fault:
            yield rest
        else:
            pack.update(cast(Json, rest.value))


def _array_entries(
    scanner: Scanner, count: int, pack: Json | None = None
) -> Generator[Entry, None, int | None]:
    """Yield an array's entries. Return the position of the last, or None if the array is broken."""
    while not scanner.take("]"):
        count += 1
        if not scanner.peek():
            yield Entry(count, fault="The array never closes: the file may be cut short.")
            return None
        entry = scanner.entry(count, in_array=True)
        if entry.fault and entry.fault != NOT_A_RECORD:
            # There is no telling where the array goes on, so what follows is read line by line.
            yield Entry(count, fault=f"{entry.fault} The rest of that line was not read.")
            return None
        yield Entry(count, entry.value, entry.fault, pack)
        scanner.take(",")
    return count
