"""Vetoes puzzles. A vetoed puzzle is quarantined in its collection, and no collection may take it again."""

from collections.abc import Sequence
from functools import partial

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import rebuild
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.records import is_puzzle_id
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.apply import evidence_of
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.repair.run import Repair, repair_collections
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import SLOT_FAULTS, slot_with_id
from puzzlefarm_storage.queries.puzzles import banked_key
from puzzlefarm_storage.tables import Slot, Veto


def veto_puzzles(bank: Bank, settings: Settings, ids: Sequence[str], past: bool = False) -> Repair:
    """Veto the puzzles and replace them. The veto is stored even if no replacement is found."""
    vetoes = [_veto_of(bank, typed) for typed in ids]
    affected: list[Slot] = []
    for game in dict.fromkeys(veto.game for veto in vetoes):
        own = [veto for veto in vetoes if veto.game == game]
        affected += run_edit(bank, load_game(game), settings, partial(_apply_vetoes, vetoes=own))
    if not affected:
        return Repair()
    names = list(dict.fromkeys(slot.collection for slot in affected))
    return repair_collections(bank, settings, names, past, only_ids=[slot.id for slot in affected])


def _veto_of(bank: Bank, typed: str) -> Veto:
    id_ = rebuild(typed.strip()).id if ":" in typed else typed.strip().lower()
    if not is_puzzle_id(id_):
        raise BadInput(f"{quoted(typed)} is neither a share code nor an id. Copy a record's `share` or `id`.")
    slot = slot_with_id(bank, id_)
    found = (slot.game, slot.duplicate_key) if slot else banked_key(bank, id_)
    if found is None:
        raise AnswerIsNo(f"No puzzle in {bank.name} has the id {id_}.")
    return Veto(id=id_, game=found[0], duplicate_key=found[1], created_at=0)


def _apply_vetoes(edit: CollectionEdit, vetoes: Sequence[Veto]) -> list[Slot]:
    """Store the vetoes, then return the slots quarantined for holding those puzzles or duplicates."""
    keys, changes = {veto.duplicate_key for veto in vetoes}, []
    for contents in edit.existing.collections:
        if affected := [slot for slot in contents.slots if slot.duplicate_key in keys]:
            for slot in affected:
                slot.problems, slot.evidence = VETOED, evidence_of(SLOT_FAULTS[VETOED])
            changes.append(Change(contents.row, amended=affected))
    edit.commit(changes, vetoes)
    return [slot for change in changes for slot in change.amended]
