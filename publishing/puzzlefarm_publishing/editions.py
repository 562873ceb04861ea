"""A collection as it may leave the house: every slot sound, or else a past date that is marked withdrawn."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.records import Record
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.transaction import CollectionEdit
from puzzlefarm_publishing.wording import listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import is_past, read_collection, record_in
from puzzlefarm_storage.tables import Collection, Slot

log = logging.getLogger(__name__)

WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Edition:
    row: Collection
    game: AnyGame
    rules: Model
    records: Sequence[Record]


def edition_of(bank: Bank, settings: Settings, name: str) -> Edition:
    """Raises `AnswerIsNo` for a quarantined level, or a quarantined date that is not past."""
    contents, today = read_collection(bank, name), today_in(bank, settings)
    edit, name = CollectionEdit(bank, load_game(contents.row.game), settings), contents.row.name
    remedy = f"Run `puzzlefarm repair {shlex.quote(name)}`."
    if blocking := [slot for slot in contents.quarantined if not is_past(slot, today)]:
        raise AnswerIsNo(f"{quoted(name)} has quarantined puzzles: {listed(blocking)}. {remedy}")
    edit.refuse_unchecked(contents, everything=True)
    if astray := contents.out_of_order:
        log.warning("%s does not climb at %s. %s", quoted(name), listed(astray), remedy)
    if withdrawn := contents.quarantined:
        log.warning("These past dates are marked withdrawn: %s.", listed(withdrawn))
    return Edition(contents.row, edit.game, edit.rules, [_published(slot) for slot in contents.slots])


def _published(slot: Slot) -> Record:
    record = record_in(slot)
    extras = {key: value for key, value in record.extras.items() if key != "quarantine"}
    return replace(record, extras=extras | {WITHDRAWN: True} if slot.problems else extras)
