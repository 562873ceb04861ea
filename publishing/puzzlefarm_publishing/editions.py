"""Checks that a collection is fit to publish, and gathers its records for a pack or a book."""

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
from puzzlefarm_publishing.calendars.gaps import how_to_complete, incomplete_dates
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.transaction import CollectionEdit, begin_edit
from puzzlefarm_publishing.wording import first_few, how_to_replace, listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_collection, record_in
from puzzlefarm_storage.queries.puzzles import QUARANTINE
from puzzlefarm_storage.tables import Collection, Slot

log = logging.getLogger(__name__)

WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Edition:
    """A collection that is ready to publish. Each record is sound, or is a withdrawn past date."""

    row: Collection
    game: AnyGame
    rules: Model
    records: Sequence[Record]


def edition_of(bank: Bank, settings: Settings, name: str) -> Edition:
    """Check every puzzle of a collection again, and return its edition.

    Raises `AnswerIsNo` if a level or a date that is not past is quarantined, if such a date lacks a recipe,
    or if a check finds a change.
    """
    contents, today = read_collection(bank, name), today_in(bank, settings)
    edit, name = begin_edit(bank, load_game(contents.row.game), settings), contents.row.name
    remedy = f"Run `puzzlefarm repair {shlex.quote(name)}`."
    if blocking := contents.quarantined_from(today):
        if frozen := [slot for slot in blocking if slot.frozen_rules]:
            fault = f"{quoted(name)} has puzzles that are frozen but unsound: {listed(frozen)}."
            raise AnswerIsNo(f"{fault} {how_to_replace(contents, frozen[0])}")
        raise AnswerIsNo(f"{quoted(name)} has quarantined puzzles: {listed(blocking)}. {remedy}")
    if gaps := incomplete_dates(contents):
        dates = first_few(list(map(str, gaps)))
        message = f"{quoted(name)} lacks one of its recipes on {dates}. {how_to_complete(name, gaps)}"
        if gaps[-1] >= today:
            raise AnswerIsNo(message)
        log.warning("%s", message)
    edit.require_verified(contents, everything=True)
    if out_of_order := contents.out_of_order:
        log.warning("%s does not climb at %s. %s", quoted(name), listed(out_of_order), remedy)
    if withdrawn := contents.quarantined:
        log.warning("These past dates are marked withdrawn: %s.", listed(withdrawn))
    return Edition(
        contents.row, edit.game, edit.rules, [_published_record(edit, slot) for slot in contents.slots]
    )


def _published_record(edit: CollectionEdit, slot: Slot) -> Record:
    """Return the slot's record, with any rules of its own, and `withdrawn` in place of quarantine details."""
    record = record_in(slot)
    extras = {key: value for key, value in record.extras.items() if key != QUARANTINE}
    if rules := edit.own_rules(slot):
        extras["rules"] = rules
    return replace(record, extras=extras | {WITHDRAWN: True} if slot.problems else extras)
