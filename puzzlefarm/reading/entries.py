"""An entry: what a file holds in one place, be it a record or the reason why there is none."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from puzzlefarm.errors import BadInput

LONGEST_RECORD = 1_000_000
"""In characters. A real record has a few thousand at most."""

NOT_A_RECORD = "Not a record, which is a JSON object with `game` and `puzzle`."
TOO_LONG = f"Longer than the limit of {LONGEST_RECORD:,} characters."


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    """Where the record starts. In an array, its place, so that an array reads as its JSON Lines do."""
    value: object = None
    fault: str | None = None
    """Why nothing could be read here."""
    pack: Mapping[str, Any] | None = None
    """The pack that the record is in. A long one omits its `puzzles`, and gets the keys that follow them
    only once they have all been read."""

    def record(self) -> Mapping[str, Any]:
        if self.fault:
            raise BadInput(self.fault)
        if not isinstance(self.value, Mapping):
            raise BadInput(NOT_A_RECORD)
        return self.value
