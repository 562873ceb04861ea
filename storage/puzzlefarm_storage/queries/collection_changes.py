"""Writes changes to ladders and calendars. Each change is one transaction under the game's lock."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import GameCollections, contents_in, revisions_in
from puzzlefarm_storage.queries.games import enrol_game, lock_game
from puzzlefarm_storage.sql import insert_unless_there, now
from puzzlefarm_storage.tables import Collection, Slot, Veto

_EDITED = ("game", "kind", "plan", "plan_since", "definitions", "keep_ahead", "keep_from", "salt")


class ConcurrentChange(Exception):
    """Another command has changed the game's collections since they were read."""


@dataclass(frozen=True)
class Change:
    """The slots to add, retire and amend in one collection."""

    row: Collection
    """The collection with its new plan and definitions. It is created if it does not exist."""
    added: Sequence[Slot] = ()
    retired: Sequence[Slot] = ()
    amended: Sequence[Slot] = ()


def commit_changes(
    bank: Bank,
    game: AnyGame,
    rules: Model,
    seen: GameCollections,
    changes: Sequence[Change],
    vetoes: Sequence[Veto] = (),
    lifted: Sequence[Veto] = (),
) -> None:
    """Store changes and vetoes, and delete the `lifted` ones, all atomically.

    Raises `ConcurrentChange` if the collections differ from `seen`.
    """
    name = game.about.name
    with bank.writing() as session:
        enrol_game(session, game, rules)
        if revisions_in(session, name) != seen.revisions:
            raise ConcurrentChange
        for veto in vetoes:
            veto.created_at = now(session)
            session.merge(veto)
        for veto in lifted:
            session.delete(session.get_one(Veto, veto.id))
        for change in changes:
            _commit(session, change)


def _commit(session: Session, change: Change) -> None:
    wanted = change.row
    insert_unless_there(session, Collection(name=wanted.name, game=wanted.game, kind=wanted.kind))
    row = session.get_one(Collection, wanted.name, with_for_update=True, populate_existing=True)
    if row.game != wanted.game and not row.is_dropped:
        raise BadInput(f"{quoted(row.name)} has just become a {row.kind} of {row.game}. Choose another name.")
    row.sqlmodel_update({key: getattr(wanted, key) for key in _EDITED})
    if row.is_dropped or row.keep_ahead is None:
        row.top_up_failure = None
    if wanted.version > row.version:
        row.version, row.digest = wanted.version, wanted.digest
    row.revision, row.is_dropped, time = row.revision + 1, False, now(session)
    for slot in change.retired:
        slot.retired_at = time
    session.add_all([*change.retired, *change.amended, *change.added])


def drop_collection(bank: Bank, row: Collection) -> None:
    """Drop a collection by retiring its slots. Its records can still be shown, and its version is kept."""
    with bank.writing() as session:
        lock_game(session, row.game)
        contents, time = contents_in(session, session.get_one(Collection, row.name)), now(session)
        contents.row.is_dropped, contents.row.revision = True, contents.row.revision + 1
        for slot in contents.slots:
            slot.retired_at = time


def record_top_up(bank: Bank, name: str, failure: str | None) -> None:
    """Store what a calendar's top-up could not do, or that it did all."""
    with bank.writing() as session:
        row = session.get_one(Collection, name)
        row.top_up_failure = None if row.keep_ahead is None else failure


def version_for(bank: Bank, seen: Collection, digest: str) -> int:
    """Return the version for a pack with this digest, storing a new version if the digest has changed."""
    with bank.writing() as session:
        lock_game(session, seen.game)
        row = session.get_one(Collection, seen.name)
        if row.revision != seen.revision:
            raise ConcurrentChange
        if row.digest != digest:
            row.version, row.digest = row.version + 1, digest
        return row.version
