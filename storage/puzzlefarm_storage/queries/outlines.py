"""Collections without their records: light enough to read at every scrape."""

from sqlalchemy import select
from sqlmodel import col

from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import IS_CURRENT, Listing, Outline, collection_rows
from puzzlefarm_storage.tables import Slot

_LISTINGS = (
    select(*(getattr(Slot, name) for name in Listing._fields))
    .where(IS_CURRENT)
    .order_by(col(Slot.date), col(Slot.place))
)


def read_outlines(bank: Bank) -> list[Outline[Listing]]:
    outlines = []
    with bank.snapshot() as session:
        for row in collection_rows(session):
            found = session.connection().execute(_LISTINGS.where(col(Slot.collection) == row.name))
            outlines.append(Outline(row, list(map(Listing._make, found))))
    return outlines
