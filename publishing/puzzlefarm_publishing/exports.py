"""A collection's records, for `export`."""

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
    """With a message that names the slots which an export of live ones leaves out."""
    contents = read_collection(bank, name)
    contents.refuse_gaps()
    if game not in (None, contents.row.game):
        raise BadInput(
            f"{quoted(contents.row.name)} is a {contents.row.kind} of {contents.row.game}, not of {game}."
        )
    slots = [slot for slot in contents.slots if recipe in (None, slot.recipe)]
    quarantined = [slot for slot in slots if slot.problems]
    if state == PuzzleState.QUARANTINED:
        return map(record_in, quarantined), None
    omission = (
        f"These are quarantined, and were left out: {listed(quarantined)}. --state quarantined writes them."
    )
    return (record_in(slot) for slot in slots if not slot.problems), omission if quarantined else None
