"""Selects a collection's records for the `export` command."""

from collections.abc import Iterator

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.records import Record
from puzzlefarm_publishing.wording import listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_collection, record_in
from puzzlefarm_storage.tables import PuzzleState


def records_of_collection(
    bank: Bank, name: str, game: str | None, recipe: str | None, state: str
) -> tuple[Iterator[Record], str | None]:
    """Return the records in `state`, and a message that names any quarantined slots that were left out."""
    contents = read_collection(bank, name)
    contents.refuse_gaps()
    row = contents.row
    if game not in (None, row.game):
        raise BadInput(f"{quoted(row.name)} is a {row.kind} of {row.game}, not of {game}.")
    slots = [slot for slot in contents.slots if recipe in (None, slot.recipe)]
    quarantined = [slot for slot in slots if slot.problems]
    if state == PuzzleState.QUARANTINED:
        return map(record_in, quarantined), None
    omission = (
        f"These are quarantined, and were left out: {listed(quarantined)}. --state quarantined writes them."
    )
    return (record_in(slot) for slot in slots if not slot.problems), omission if quarantined else None
