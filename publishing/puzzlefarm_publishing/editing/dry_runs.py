"""Holds a dry run's changes in memory, so that each of its edits sees those before it, as real ones would."""

from collections.abc import Sequence

from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import CollectionContents, GameCollections, in_order
from puzzlefarm_storage.tables import Veto


class DryRun:
    def __init__(self) -> None:
        self.by_game: dict[str, GameCollections] = {}
        """The collections and vetoes of each game that has been changed, as they would now be."""

    def apply(
        self, game: str, existing: GameCollections, changes: Sequence[Change], vetoes: Sequence[Veto]
    ) -> None:
        """Record changes to existing collections. `vetoes` are all that the game then has."""
        by_name = {contents.row.name: contents for contents in existing.collections}
        for change in changes:
            retired = set(map(id, change.retired))
            kept = (slot for slot in by_name[change.row.name].slots if id(slot) not in retired)
            by_name[change.row.name] = CollectionContents(change.row, in_order([*kept, *change.added]))
        self.by_game[game] = GameCollections(list(by_name.values()), vetoes)
