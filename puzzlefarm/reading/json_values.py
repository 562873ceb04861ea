"""The records in JSON Lines, an array, a pack, or objects spread over several lines."""

from collections.abc import Iterator
from typing import cast

from puzzlefarm.models import Json
from puzzlefarm.reading.entries import NOT_A_RECORD, Entry
from puzzlefarm.reading.scanning import Scanner


def json_entries(scanner: Scanner, count: int) -> Iterator[Entry]:
    """The record, the array or the pack that is next. `count` entries came before."""
    if scanner.opens_array():
        yield from _array_entries(scanner, count)
    else:
        entry = scanner.entry(scanner.line)
        packed = (
            entry.value.get("puzzles")
            if isinstance(entry.value, dict) and "puzzle" not in entry.value
            else None
        )
        if packed and isinstance(packed, list):
            yield from (
                Entry(place, one, pack=cast(Json, entry.value)) for place, one in enumerate(packed, count + 1)
            )
        else:
            yield entry
        # Lines that were copied out of an array keep their commas.
        scanner.take(",", on_this_line=True)


def _array_entries(scanner: Scanner, count: int) -> Iterator[Entry]:
    while not scanner.take("]"):
        count += 1
        if not scanner.peek():
            yield Entry(count, fault="The array never closes: the file may be cut short.")
            return
        entry = scanner.entry(count, in_array=True)
        if entry.fault and entry.fault != NOT_A_RECORD:
            # There is no telling where the array goes on, so what follows is read line by line.
            yield Entry(count, fault=f"{entry.fault} The rest of that line was not read.")
            return
        yield entry
        scanner.take(",")
