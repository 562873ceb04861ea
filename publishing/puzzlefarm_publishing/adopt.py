"""Adopts the levels or dates that an app has already shipped, so that each keeps its place.

Reads the levels or dates that an app has already shipped.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from puzzlefarm.engine.check import Claim, guarded_check, read_claim
from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm.engine.provenance import Provenance
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import Finding
from puzzlefarm.models import Model
from puzzlefarm.reading import Entry
from puzzlefarm.recipes import IMPORTED
from puzzlefarm.records import json_text, puzzle_id
from puzzlefarm.seeds import SKIPS_A_DAY, parse_date
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.importing import ImportReport
from puzzlefarm_jobs.reverification.apply import evidence_of
from puzzlefarm_publishing.calendars.build import MOST_DAYS
from puzzlefarm_publishing.calendars.weekdays import MOST_A_DAY
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer, run_edit
from puzzlefarm_publishing.editions import WITHDRAWN
from puzzlefarm_publishing.ladders.plan import MOST_LEVELS
from puzzlefarm_publishing.names import valid_name
from puzzlefarm_publishing.packs import content_digest
from puzzlefarm_publishing.wording import listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import (
    NOTHING,
    SLOT_FAULTS,
    CollectionContents,
    former_slots,
    label_of,
)
from puzzlefarm_storage.tables import Collection, CollectionKind, Slot

MOST_RECORDS = MOST_DAYS * MOST_A_DAY
"""A file is held in memory until all of it is adopted. This is as many as `daily` can add at a time."""


@dataclass(frozen=True)
class Shipped:
    line: int
    claim: Claim
    level: int | None
    chapter: str | None
    day: date | None
    skip: int | None
    pack: Mapping[str, Any] | None

    @property
    def id(self) -> str:
        return puzzle_id(self.claim.game.about.name, self.claim.puzzle.to_dict())


def read_shipped(entries: Iterable[Entry], default_game: str | None) -> list[Shipped]:
    """A line that cannot be read stops it all, as every later level would get the wrong number."""
    shipped: list[Shipped] = []
    levels: dict[tuple[int, str] | int, Shipped] = {}
    for entry in entries:
        try:
            one = _shipped(entry, default_game)
            first = shipped[0] if shipped else one
            if one.claim.game is not first.claim.game or (one.day is None) != (first.day is None):
                raise BadInput("A collection is of one game, and has dates on all its records or on none.")
            if one.day is None:
                # A numbered level that the file repeats is still one level, and is held only once.
                one = levels.setdefault((one.level, one.id) if one.level else len(shipped), one)
            if len(levels) > MOST_LEVELS:
                raise BadInput(f"This is one level too many, as a ladder has at most {MOST_LEVELS:,} levels.")
            if len(shipped) == MOST_RECORDS:
                raise BadInput(f"At most {MOST_RECORDS:,} records are adopted at a time. Split the file.")
            shipped.append(one)
        except BadInput as error:
            raise BadInput(f"Line {entry.line}: {error} Nothing was adopted.") from None
    if not shipped:
        raise BadInput("The file holds no records.")
    return shipped


def _shipped(entry: Entry, default_game: str | None) -> Shipped:
    claim = read_claim(entry, default_game)
    chapter, day = claim.source.get("chapter"), claim.source.get("date")
    if not isinstance(chapter, str | None) or not isinstance(day, str | None):
        raise BadInput("A record's `chapter` and `date` are text.")
    level = _whole_number(claim.source, "level", range(1, MOST_LEVELS + 1))
    skip = _whole_number(claim.source, "skip", range(SKIPS_A_DAY))
    return Shipped(
        entry.line,
        claim,
        level,
        valid_name(chapter) if chapter else None,
        parse_date(day) if day else None,
        skip,
        entry.pack,
    )


def _whole_number(record: Mapping[str, object], key: str, allowed: range) -> int | None:
    value = record.get(key)
    if value is None or (type(value) is int and value in allowed):
        return value
    raise BadInput(f"`{key}` is a whole number from {allowed[0]} to {allowed[-1]:,}, not {quoted(value)}.")


log = logging.getLogger(__name__)


def adopt(bank: Bank, settings: Settings, name: str, shipped: Sequence[Shipped]) -> ImportReport:
    """One that is unsound, or too like another, takes its place in quarantine until it is repaired."""
    added = run_edit(bank, shipped[0].claim.game, settings, lambda edit: _adopt(edit, name, shipped))
    report = ImportReport(len(shipped), Counter([DUPLICATE] * (len(shipped) - len(added))))
    for slot in added:
        report.outcomes[(slot.problems or ACCEPTED).split(",")[0]] += 1
        if slot.problems:
            log.warning("The puzzle of %s is quarantined: %s.", label_of(slot), slot.problems)
    return report


def _adopt(edit: CollectionEdit, name: str, shipped: Sequence[Shipped]) -> list[Slot]:
    contents = edit.contents(name, CollectionKind.CALENDAR if shipped[0].day else CollectionKind.LADDER)
    held = {(slot.date, slot.place): slot for slot in contents.slots}
    unique_set, provenance, added = edit.unique_set(), Provenance(edit.settings), []
    former = former_slots(edit.bank, contents.row.name)
    for one, place in _places(contents, shipped, former):
        day = one.day.isoformat() if one.day else None
        if there := held.get((day, place)):
            if there.id != one.id and (day, place, one.id) not in former:
                cause = f"{quoted(there.collection)} has another puzzle for {label_of(there)}"
                raise BadInput(f"Line {one.line}: {cause}. Nothing was adopted.")
            continue
        finding = guarded_check(edit.game, one.claim.puzzle, edit.rules, one.claim.solution)
        candidate = (
            _unsound(one, finding)
            if finding.problems
            else candidate_of(edit.game, provenance.sound(one.claim, finding))
        )
        slot = edit.slot(
            contents.row.name, Offer(candidate), date=day, place=place, chapter=one.chapter, skip=one.skip
        )
        if finding.problems:
            rival = json_text(finding.rival.to_dict()) if finding.rival else None
            slot.problems, slot.evidence = ",".join(finding.problems), evidence_of(finding.message, rival)
        elif one.claim.source.get(WITHDRAWN):
            slot.problems, slot.evidence = VETOED, evidence_of("It was withdrawn where it was shipped.")
        elif (outcome := unique_set.admit(candidate)) != ACCEPTED:
            slot.problems, slot.evidence = outcome, evidence_of(SLOT_FAULTS[outcome])
        held[day, place] = slot
        added.append(slot)
    _carry_version(contents.row, shipped)
    edit.commit([Change(contents.row, added)])
    if astray := CollectionContents(contents.row, [*contents.slots, *added]).out_of_order:
        log.warning("%s does not climb at %s.", quoted(contents.row.name), listed(astray))
    return added


def _carry_version(row: Collection, shipped: Sequence[Shipped]) -> None:
    """An app that has the pack must see the next one as newer."""
    pack = shipped[0].pack or {}
    version = pack.get("version")
    if type(version) is int and row.version < version < 1 << 62:
        puzzles = [one.claim.source for one in shipped if one.pack is pack]
        row.version, row.digest = version, content_digest(pack.get("rules"), puzzles)


def _places(
    contents: CollectionContents, shipped: Sequence[Shipped], former: set[tuple[str | None, int, str]]
) -> list[tuple[Shipped, int]]:
    """Levels without numbers follow those that the ladder has, but for any that it has, or once had."""
    places, on_date = [], Counter[date]()
    known: dict[str, list[int]] = {}
    top = contents.slots[-1].place if contents.slots else 0
    for _, place, id_ in sorted(
        {*former, *((None, slot.place, slot.id) for slot in contents.slots)}, key=lambda one: one[1]
    ):
        known.setdefault(id_, []).extend([place] * (place <= top))
    numbered = all(one.level for one in shipped)
    for one in sorted(shipped, key=lambda one: one.level or 0) if numbered else shipped:
        if one.day:
            on_date[one.day] += 1
            places.append((one, on_date[one.day]))
            continue
        level = one.level or (known[one.id].pop(0) if known.get(one.id) else top + 1)
        if level > min(top + 1, MOST_LEVELS):
            cause = (
                f"level {top + 1} is missing"
                if level <= MOST_LEVELS
                else f"a ladder has at most {MOST_LEVELS:,} levels"
            )
            raise BadInput(f"Line {one.line} is level {level}, but {cause}. Nothing was adopted.")
        top = max(top, level)
        places.append((one, level))
    return places


def _unsound(one: Shipped, finding: Finding[Model]) -> Candidate:
    """It keeps the solution that it claims, and has no keys, so that it is in no other puzzle's way."""
    solution = one.claim.solution or finding.solution
    return Candidate(
        id=one.id,
        recipe=IMPORTED,
        seed=None,
        share=None,
        puzzle=json_text(one.claim.puzzle.to_dict()),
        solution=json_text(solution.to_dict()) if solution else NOTHING,
        grade=json_text(finding.grade),
        extras=None,
        score=float((finding.grade or {}).get("score", 0)),
        duplicate_key=one.id,
        traits=None,
    )
