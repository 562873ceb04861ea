"""Writes a collection as a pack: one JSON file that follows `pack.schema.json`."""

import json
import logging
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from puzzlefarm.engine.check import read_claim
from puzzlefarm.engine.solving import Solving
from puzzlefarm.errors import AnswerIsNo, Unreachable, quoted
from puzzlefarm.models import Json
from puzzlefarm.reading import Entry
from puzzlefarm.records import json_text
from puzzlefarm.settings import Settings
from puzzlefarm.steps import COMMON_MESSAGES
from puzzlefarm_publishing.editions import WITHDRAWN, Edition, edition_of
from puzzlefarm_publishing.out_file import draft_of
from puzzlefarm_publishing.pack_changes import changes_since, read_earlier_pack
from puzzlefarm_publishing.wording import first_few
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import ConcurrentChange, version_for

log = logging.getLogger(__name__)

SCHEMA = "puzzlefarm-pack/1"
SCHEMA_FILE = Path(__file__).with_name("pack.schema.json")


def write_pack(
    bank: Bank,
    settings: Settings,
    name: str,
    file: Path,
    with_solutions: bool = True,
    with_steps: bool = False,
    since: Path | None = None,
) -> Json:
    """Write the pack, and return its header with the number of puzzles. `since` is an earlier pack."""
    with draft_of(file) as draft:
        edition = edition_of(bank, settings, name)
        earlier = since and read_earlier_pack(since, edition.row)
        puzzles = [record.to_dict() for record in edition.records]
        version = _version(bank, edition, puzzles)
        if not with_solutions:
            puzzles = _without("solution", puzzles)
        if with_steps:
            puzzles = _with_steps(puzzles)
        head = {
            "schema": SCHEMA,
            "name": edition.row.name,
            "version": version,
            "sha256": sha256_of(puzzles),
            "game": edition.row.game,
            "kind": edition.row.kind,
            "rules": edition.rules.to_dict(),
        }
        if earlier:
            head |= {"since": earlier.version, "changes": changes_since(earlier, puzzles)}
        messages = {"messages": {**COMMON_MESSAGES, **edition.game.about.messages}} if with_steps else {}
        # Write one puzzle on each line, so that two versions are easy to diff.
        lines = ",\n".join(map(json_text, puzzles))
        opening = json_text(head | messages).removesuffix("}")
        draft.write_bytes(f'{opening},"puzzles":[\n{lines}\n]}}\n'.encode())
    return head | {"puzzles": len(puzzles)}


def _without(key: str, objects: Iterable[Json]) -> list[Json]:
    return [{name: value for name, value in one.items() if name != key} for one in objects]


def _with_steps(puzzles: list[Json]) -> list[Json]:
    """Add each record's steps, and warn of the puzzles that they do not finish.

    A withdrawn puzzle gets none, because it may be unsound.
    """
    stepped, unfinished = [], []
    for record in puzzles:
        steps, solved = ([], True) if record.get(WITHDRAWN) else _solve(record)
        stepped.append(record | {"steps": steps})
        if not solved:
            unfinished.append(record.get("date") or f"level {record['level']}")
    if unfinished:
        log.warning("The steps do not finish the puzzle of %s.", first_few(list(dict.fromkeys(unfinished))))
    return stepped


def _solve(record: Json) -> tuple[list[Json], bool]:
    """Return a record's steps, and whether they finish it. A sound puzzle may have none, as in a plug-in."""
    try:
        walkthrough = Solving.of(read_claim(Entry(1, record))).walkthrough()
    except AnswerIsNo:
        return [], False
    return _without("position", walkthrough.steps), walkthrough.solved


def _version(bank: Bank, edition: Edition, puzzles: list[Json]) -> int:
    """Return the pack's version, which rises when the content changes.

    `puzzles` must include the solutions, so that packs with and without them have the same version.
    """
    try:
        return version_for(bank, edition.row, content_digest(edition.rules.to_dict(), puzzles))
    except ConcurrentChange:
        raise Unreachable(f"{quoted(edition.row.name)} has just changed. Repeat the command.") from None


def content_digest(rules: object, puzzles: Iterable[Json]) -> str:
    """Return the hash that decides whether a pack needs a new version. Steps play no part in it."""
    return sha256_of([rules, _without("steps", puzzles)])


def sha256_of(value: object) -> str:
    """Hash a value as canonical JSON: UTF-8, with sorted keys and no spaces."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return sha256(canonical.encode()).hexdigest()
