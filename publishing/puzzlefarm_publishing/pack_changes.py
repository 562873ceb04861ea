"""Compares a pack with an earlier one, so that an app knows whose progress to reset."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.files.decoding import open_text
from puzzlefarm.models import Json
from puzzlefarm_storage.tables import Collection

log = logging.getLogger(__name__)

_MOST_CHARACTERS = 500_000_000


class _Entry(BaseModel):
    id: str
    recipe: str
    level: int | None = None
    date: str | None = Field(default=None, pattern=r"^\d{4}-\d\d-\d\d$")


class EarlierPack(BaseModel):
    """The parts of a pack that a comparison needs."""

    schema_: Literal["puzzlefarm-pack/1"] = Field(alias="schema")
    name: str
    version: int
    game: str
    kind: str
    puzzles: list[_Entry]


def read_earlier_pack(file: Path, row: Collection) -> EarlierPack:
    """Read a pack. Raise `BadInput` unless it is one of this collection's game and kind."""
    with open_text(str(file)) as stream:
        text = stream.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise BadInput(f"{file} has over {_MOST_CHARACTERS:,} characters, which is too many to compare.")
    try:
        pack = EarlierPack.model_validate_json(text.lstrip("\ufeff"))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        raise BadInput(f"{file} is not a whole pack ({cause}). Name a file that `pack` wrote.") from None
    if (pack.game, pack.kind) != (row.game, row.kind):
        raise BadInput(f"{file} is not a {row.kind} of {row.game}, as {quoted(row.name)} is.")
    if any(
        (one.level is None) != (row.kind == "calendar") or not (one.level or one.date) for one in pack.puzzles
    ):
        raise BadInput(f"{file} has a puzzle without its level or date. Name a file that `pack` wrote.")
    if pack.name != row.name:
        log.warning("%s is a pack of %s, not of %s.", file, quoted(pack.name), quoted(row.name))
    return pack


def changes_since(earlier: EarlierPack, puzzles: Sequence[Json]) -> list[Json]:
    """List each place whose puzzle differs. `old` is None for a new place, and `new` for one that is gone."""
    places: defaultdict[tuple[int, str], tuple[list[_Entry], list[_Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((earlier.puzzles, map(_Entry.model_validate, puzzles))):
        for entry in entries:
            places[entry.level or 0, entry.date or ""][side].append(entry)
    changes: list[Json] = []
    for (level, day), (before, after) in sorted(places.items()):
        for old, new in _pairs(before, after):
            place = (
                {"level": level} if level else {"date": day, "recipe": next(filter(None, (new, old))).recipe}
            )
            changes.append(place | {"old": old and old.id, "new": new and new.id})
    return changes


def _pairs(before: list[_Entry], after: list[_Entry]) -> list[tuple[_Entry | None, _Entry | None]]:
    """Pair the puzzles that left a place with those that came: by recipe, and otherwise in order."""
    kept = {one.id for one in before} & {one.id for one in after}
    gone, come = ([one for one in side if one.id not in kept] for side in (before, after))
    pairs: list[tuple[_Entry | None, _Entry | None]] = []
    for new in list(come):
        if old := next((one for one in gone if one.recipe == new.recipe), None):
            pairs.append((old, new))
            gone.remove(old)
            come.remove(new)
    return [*pairs, *zip_longest(gone, come)]
