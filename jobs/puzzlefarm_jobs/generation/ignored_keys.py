"""Notes the columns and keys of a file that an import ignores, so that one warning names them all."""

import logging
from collections.abc import Collection

from puzzlefarm.errors import quoted
from puzzlefarm.reading.entries import ABOVE, BESIDE, Entry

log = logging.getLogger(__name__)

PLACE_KEYS = ("date", "level", "chapter", "skip")
"""The keys that give a record's place in a collection."""

_RECORD_KEYS = {"game", "puzzle", "solution", "grade", "recipe", "seed", "share"}
_DERIVED_KEYS = {"id", "score", "lesson", "steps", "quarantine", "history"}
"""Puzzlefarm writes these, and works them out again. In a user's own sheet, they mean something else."""
_MOST_NAMES = 12


class IgnoredKeys:
    """The names of what was ignored, in the order in which they were met."""

    def __init__(self) -> None:
        self._names: dict[str, None] = {}

    def note(self, entry: Entry, used: Collection[str] = ()) -> None:
        """Note the entry's filled keys and cells, except those that every record has and those `used`."""
        record = entry.record()
        ours = _DERIVED_KEYS if "recipe" in record else set()
        keys = [key for key, value in record.items() if key not in _RECORD_KEYS and value not in (None, "")]
        for name in (*keys, *entry.cells):
            if name not in ours and name not in used and len(self._names) <= _MOST_NAMES:
                self._names[name] = None

    def warn(self, is_collection: bool) -> None:
        if not self._names:
            return
        names = [name if name in (ABOVE, BESIDE) else quoted(name) for name in self._names]
        listed = ", ".join(names[:_MOST_NAMES]) + " and more" * (len(names) > _MOST_NAMES)
        if is_collection:
            advice = " A collection takes its places from a `date`, or else from a `level` that is a number."
        else:
            advice = " --collection keeps dates and levels." * any(key in self._names for key in PLACE_KEYS)
        log.warning("Not kept: %s.%s", listed, advice)
