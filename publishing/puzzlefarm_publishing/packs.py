"""Writes a collection as a pack: one JSON file that follows `pack.schema.json`."""

import json
from hashlib import sha256
from pathlib import Path

from puzzlefarm.errors import Unreachable, quoted
from puzzlefarm.models import Json
from puzzlefarm.records import json_text
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.editions import Edition, edition_of
from puzzlefarm_publishing.out_file import draft_of
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import ConcurrentChange, version_for

SCHEMA = "puzzlefarm-pack/1"
SCHEMA_FILE = Path(__file__).with_name("pack.schema.json")


def write_pack(bank: Bank, settings: Settings, name: str, file: Path, with_solutions: bool = True) -> Json:
    """Write the pack, and return its header with the number of puzzles."""
    with draft_of(file) as draft:
        edition = edition_of(bank, settings, name)
        puzzles = [record.to_dict() for record in edition.records]
        version = _version(bank, edition, puzzles)
        if not with_solutions:
            puzzles = [{key: value for key, value in one.items() if key != "solution"} for one in puzzles]
        head = {
            "schema": SCHEMA,
            "name": edition.row.name,
            "version": version,
            "sha256": sha256_of(puzzles),
            "game": edition.row.game,
            "kind": edition.row.kind,
            "rules": edition.rules.to_dict(),
        }
        # Write one puzzle on each line, so that two versions are easy to diff.
        lines = ",\n".join(map(json_text, puzzles))
        draft.write_bytes(f'{json_text(head).removesuffix("}")},"puzzles":[\n{lines}\n]}}\n'.encode())
    return head | {"puzzles": len(puzzles)}


def _version(bank: Bank, edition: Edition, puzzles: list[Json]) -> int:
    """Return the pack's version, which rises when the content changes.

    `puzzles` must include the solutions, so that packs with and without them have the same version.
    """
    try:
        return version_for(bank, edition.row, content_digest(edition.rules.to_dict(), puzzles))
    except ConcurrentChange:
        raise Unreachable(f"{quoted(edition.row.name)} has just changed. Repeat the command.") from None


def content_digest(rules: object, puzzles: object) -> str:
    """Return the hash that decides whether a pack needs a new version."""
    return sha256_of([rules, puzzles])


def sha256_of(value: object) -> str:
    """Hash a value as canonical JSON: UTF-8, with sorted keys and no spaces."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return sha256(canonical.encode()).hexdigest()
