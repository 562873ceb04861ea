"""Vetoes, replacements and freezes on the page. Each is previewed by a dry run of the command's own code."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from puzzlefarm.errors import unknown
from puzzlefarm.records import json_text
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.page.board_lists import Card
from puzzlefarm_publishing.editing.report import EditReport
from puzzlefarm_publishing.freezing import freeze_collection
from puzzlefarm_publishing.repair.by_hand import replace_puzzle, replacement_choices
from puzzlefarm_publishing.repair.vetoes import undo_vetoes, veto_puzzles
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import label_of, record_in
from puzzlefarm_storage.queries.games import without_rules
from puzzlefarm_storage.queries.references import stored_or_rebuilt

_CHOICES = 4
_TITLES = {
    "veto": "Veto",
    "allow": "Undo the veto",
    "replace": "Replace",
    "freeze": "Freeze",
    "thaw": "Lift the freeze",
}


def edit_context(
    bank: Bank, settings: Settings, query: Mapping[str, str], confirmed: str | None = None
) -> dict[str, Any]:
    """Preview the edit that `query` describes, or make it if `confirmed` is the digest of that preview."""
    action, name, place = (query.get(key, "") for key in ("action", "name", "place"))
    if action not in _TITLES:
        raise unknown("action", action, _TITLES)
    # The bank's rules decide, since `reverify` may have changed them after the settings file was read.
    settings = without_rules(settings)
    context = {"title": _TITLES[action], "query": query, "choices": None, "is_done": False}
    if action == "replace" and not query.get("with"):
        slots = replacement_choices(bank, settings, name, place, _CHOICES)
        return context | {"choices": [Card(record_in(slot), label_of(slot).capitalize()) for slot in slots]}
    run = _edit(bank, settings, action, query)
    report = run(True)
    digest = sha256(json_text(report.to_dict()).encode()).hexdigest()
    if is_done := confirmed == digest:
        report = run(False)
    is_stale = confirmed is not None and not is_done
    return context | {"report": report, "digest": digest, "is_done": is_done, "is_stale": is_stale}


def _edit(
    bank: Bank, settings: Settings, action: str, query: Mapping[str, str]
) -> Callable[[bool], EditReport]:
    """Return the edit as a function of whether it is a dry run."""
    name, place = query.get("name", ""), query.get("place", "")
    if action in ("freeze", "thaw"):
        return lambda dry: freeze_collection(bank, settings, name, place or None, action == "thaw", dry)
    if action == "replace":
        chosen = stored_or_rebuilt(bank, query["with"])
        return lambda dry: replace_puzzle(bank, settings, name, place, chosen, dry_run=dry)
    ids = [query.get("id", "")]
    if action == "allow":
        return lambda dry: undo_vetoes(bank, settings, ids, dry)
    return lambda dry: veto_puzzles(bank, settings, ids, dry_run=dry)
