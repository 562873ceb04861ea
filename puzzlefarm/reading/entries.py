"""Defines the entry, which is one record read from a file, or the reason why it could not be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from puzzlefarm.errors import BadInput

LONGEST_RECORD = 1_000_000
"""The limit in characters. A real record has a few thousand at most."""

NOT_A_RECORD = "Not a record, which is a JSON object with `game` and `puzzle`."
TOO_LONG = f"Longer than the limit of {LONGEST_RECORD:,} characters."

BESIDE, ABOVE = "the text beside the puzzles", "the titles above the grids"
"""The keys in `Entry.cells` of what has no column."""


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    """The line where the record starts. In an array it is the record's position, to match JSON Lines."""
    value: object = None
    fault: str | None = None
    """Why nothing could be read here."""
    pack: Mapping[str, Any] | None = None
    """The pack that holds the record, if any.

    A long pack is streamed, so its `puzzles` are left out, and the keys after them arrive only at the end.
    """
    cells: Mapping[str, str] = field(default_factory=dict)
    """The filled cells of its row that are not in the record, by column."""

    def record(self) -> Mapping[str, Any]:
        """Return the record, or raise `BadInput` if this entry has none."""
        if self.fault:
            raise BadInput(self.fault)
        if not isinstance(self.value, Mapping):
            raise BadInput(NOT_A_RECORD)
        return self.value
