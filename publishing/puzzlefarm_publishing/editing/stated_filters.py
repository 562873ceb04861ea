"""Gives a puzzle that comes from outside a collection the filtered recipe that it is said to have."""

from puzzlefarm.conditions import SEPARATOR, filtered_name
from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.engine.filters import Filter
from puzzlefarm.engine.recheck import definition_of
from puzzlefarm.errors import BadInput
from puzzlefarm.recipes import IMPORTED, Definition
from puzzlefarm_publishing.editing.transaction import CollectionEdit, as_stored
from puzzlefarm_storage.queries.collections import CollectionContents


class StatedFilters:
    """Keeps the filtered recipe that a record states, which its share code does not name."""

    def __init__(self, edit: CollectionEdit, contents: CollectionContents) -> None:
        self._edit, self._contents = edit, contents
        self._found: dict[tuple[str, str], tuple[Definition, Filter] | None] = {}

    def named(self, candidate: Candidate, stated: object) -> Candidate:
        """Return the candidate under the stated recipe if it meets the filter, and else under the parent."""
        if not isinstance(stated, str) or candidate.recipe == IMPORTED:
            return candidate
        key = stated, candidate.recipe
        if key not in self._found:
            self._found[key] = self._look_up(candidate, stated)
        if (found := self._found[key]) is None:
            return candidate
        definition, wanted = found
        matches = wanted.matches_stored(candidate.puzzle, candidate.solution, candidate.grade)
        return candidate._replace(recipe=definition.name if matches else definition.unfiltered.name)

    def _look_up(self, candidate: Candidate, stated: str) -> tuple[Definition, Filter] | None:
        edit, row = self._edit, self._contents.row
        try:
            try:
                definition: Definition | None = as_stored(edit.definition(stated, row.definitions), row)
            except BadInput:
                # The settings lack the parent, but the share code has its values.
                parent, *where = stated.split(SEPARATOR)
                definition = definition_of(filtered_name(parent, where), candidate.share, {})
                if definition and definition.parent != parent:
                    return None
            if not definition or not definition.where:
                return None
            wanted = Filter(edit.game, definition.where)
        except BadInput:
            return None
        if candidate.recipe not in (definition.name, definition.parent):
            return None
        edit.store_definitions(self._contents, [definition])
        return definition, wanted
