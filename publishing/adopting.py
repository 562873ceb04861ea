"""Adopts the levels or dates that an app has already shipped, so that each keeps its place."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from publishing.desk import Desk, Offer, at_desk
from publishing.names import valid_name
from publishing.plans import MOST_LEVELS
from puzzlefarm.admission import Candidate, candidate_of
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import Finding
from puzzlefarm.models import Model
from puzzlefarm.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm.provenance import Provenance
from puzzlefarm.reading import Entry
from puzzlefarm.recipes import IMPORTED
from puzzlefarm.records import json_text, puzzle_id
from puzzlefarm.seeds import SKIPS_A_DAY, parse_date
from puzzlefarm.settings import Settings
from puzzlefarm.verdicts import Claim, guarded_check, read_claim
from storage.applying import evidence_of
from storage.bank import Bank
from storage.collections import NOTHING, SLOT_FAULTS, Change, Contents
from storage.importing import ImportReport
from storage.tables import CollectionKind, Slot

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shipped:
    line: int
    claim: Claim
    level: int | None
    chapter: str | None
    day: date | None
    skip: int | None

    @property
    def id(self) -> str:
        return puzzle_id(self.claim.game.about.name, self.claim.puzzle.to_dict())


def read_shipped(entries: Iterable[Entry], default_game: str | None) -> list[Shipped]:
    """A line that cannot be read stops it all, as every later level would get the wrong number."""
    shipped: list[Shipped] = []
    for entry in entries:
        try:
            shipped.append(_shipped(entry, default_game))
            first, last = shipped[0], shipped[-1]
            if last.claim.game is not first.claim.game or (last.day is None) != (first.day is None):
                raise BadInput("A collection is of one game, and has dates on all its records or on none.")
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
    )


def _whole_number(record: Mapping[str, object], key: str, allowed: range) -> int | None:
    value = record.get(key)
    if value is None or (type(value) is int and value in allowed):
        return value
    raise BadInput(f"`{key}` is a whole number from {allowed[0]} to {allowed[-1]:,}, not {quoted(value)}.")


def adopt(bank: Bank, settings: Settings, name: str, shipped: Sequence[Shipped]) -> ImportReport:
    """One that is unsound, or too like another, takes its place in quarantine until it is repaired."""
    added = at_desk(bank, shipped[0].claim.game, settings, lambda desk: _adopt(desk, name, shipped))
    report = ImportReport(len(shipped), Counter({DUPLICATE: len(shipped) - len(added)}) + Counter())
    for slot in added:
        report.outcomes[(slot.problems or ACCEPTED).split(",")[0]] += 1
        if slot.problems:
            log.warning("The puzzle of %s is quarantined: %s.", slot.label, slot.problems)
    return report


def _adopt(desk: Desk, name: str, shipped: Sequence[Shipped]) -> list[Slot]:
    contents = desk.contents(name, CollectionKind.CALENDAR if shipped[0].day else CollectionKind.LADDER)
    held = {(slot.date, slot.place): slot for slot in contents.slots}
    company, provenance, added = desk.company(), Provenance(desk.settings), []
    for one, place in _places(contents, shipped):
        day = one.day.isoformat() if one.day else None
        if there := held.get((day, place)):
            if there.id != one.id:
                cause = f"{quoted(there.collection)} has another puzzle for {there.label}"
                raise BadInput(f"Line {one.line}: {cause}. Nothing was adopted.")
            continue
        finding = guarded_check(desk.game, one.claim.puzzle, desk.rules, one.claim.solution)
        candidate = (
            _unsound(one, finding)
            if finding.problems
            else candidate_of(desk.game, provenance.sound(one.claim, finding))
        )
        slot = desk.slot(
            contents.row.name, Offer(candidate), date=day, place=place, chapter=one.chapter, skip=one.skip
        )
        if finding.problems:
            rival = json_text(finding.rival.to_dict()) if finding.rival else None
            slot.problems, slot.evidence = ",".join(finding.problems), evidence_of(finding.message, rival)
        elif (outcome := company.admit(candidate)) != ACCEPTED:
            slot.problems, slot.evidence = outcome, evidence_of(SLOT_FAULTS[outcome])
        held[day, place] = slot
        added.append(slot)
    desk.commit([Change(contents.row, added)])
    return added


def _places(contents: Contents, shipped: Sequence[Shipped]) -> list[tuple[Shipped, int]]:
    """Levels without numbers follow those that the ladder has, but for any that it has already."""
    places, today = [], Counter[date]()
    known, top = {slot.id: slot.place for slot in contents.slots}, len(contents.slots)
    numbered = all(one.level for one in shipped)
    for one in sorted(shipped, key=lambda one: one.level or 0) if numbered else shipped:
        if one.day:
            today[one.day] += 1
            places.append((one, today[one.day]))
            continue
        level = one.level or known.pop(one.id, top + 1)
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
