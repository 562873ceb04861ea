"""Finds the puzzles that a user names: by a file, or by a reference, which is an id or a share code."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from puzzlefarm.engine.maker import rebuild
from puzzlefarm.errors import BadInput
from puzzlefarm.reading import Entry, read_entries
from puzzlefarm.records import Record, is_puzzle_id, valid_id
from puzzlefarm.settings import Settings

_LONGEST_NAME = 255
"""A share code can be longer than a file's name may be."""


def record_named(reference: str, settings: Settings, with_history: bool = False) -> Record:
    """Rebuild the puzzle of a share code, which needs no bank, or fetch that of an id."""
    if ":" in reference and not with_history:
        return rebuild(reference)
    id_ = rebuild(reference).id if ":" in reference else valid_id(reference)

    from puzzlefarm_storage.queries.references import stored_record
    from puzzlefarm_storage.queries.reverifications import history_of
    from puzzlefarm_storage.schema import open_bank

    with open_bank(settings.db) as bank:
        record = stored_record(bank, id_)
        if with_history:
            record.extras["history"] = history_of(bank, id_)
    return record


def entries_named(source: str, game: str | None, settings: Settings) -> Iterable[Entry]:
    """Read a file's entries. If there is no such file and the name is a reference, give that puzzle."""
    is_reference = source.count(":") >= 3 or is_puzzle_id(source.strip().lower())
    if is_reference and not Path(source[:_LONGEST_NAME]).exists():
        return [Entry(1, record_named(source, settings).to_dict())]
    return nonempty_entries(source, game)


def nonempty_entries(file: str, game: str | None) -> Iterable[Entry]:
    """Read a file's entries. An empty file is refused, so that it cannot pass for one of sound puzzles."""
    entries = read_entries(file, game)
    first = next(entries, None)
    if first is None:
        raise BadInput(f"{'Standard input' if file == '-' else file} holds no records.")
    return chain([first], entries)
