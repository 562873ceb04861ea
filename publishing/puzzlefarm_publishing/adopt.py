"""Imports the levels or dates that an app has already shipped, so that each keeps its number or date."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import date

from puzzlefarm.engine.check import guarded_check
from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm.engine.provenance import Provenance
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import Finding
from puzzlefarm.models import Model
from puzzlefarm.recipes import IMPORTED
from puzzlefarm.records import json_text
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.importing import ImportReport
from puzzlefarm_jobs.reverification.apply import evidence_of
from puzzlefarm_publishing.editing.stated_filters import StatedFilters
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer, run_edit
from puzzlefarm_publishing.editions import WITHDRAWN
from puzzlefarm_publishing.ladders.plan import MOST_LEVELS
from puzzlefarm_publishing.packs import content_digest
from puzzlefarm_publishing.shipped import Shipped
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

log = logging.getLogger(__name__)


def adopt(bank: Bank, settings: Settings, name: str, shipped: Sequence[Shipped]) -> ImportReport:
    """Add the records to the collection `name`, which is created if necessary.

    A puzzle that is unsound, or too like another, keeps its slot but is quarantined until it is repaired.
    """
    added = run_edit(bank, shipped[0].claim.game, settings, lambda edit: _adopt(edit, name, shipped))
    report = ImportReport(len(shipped), Counter([DUPLICATE] * (len(shipped) - len(added))))
    for slot in added:
        report.outcomes[(slot.problems or ACCEPTED).split(",")[0]] += 1
        if slot.problems:
            log.warning("The puzzle of %s is quarantined: %s.", label_of(slot), slot.problems)
    return report


def _adopt(edit: CollectionEdit, name: str, shipped: Sequence[Shipped]) -> list[Slot]:
    """Commit a slot for each record that the collection does not have yet, and return those slots."""
    contents = edit.contents(name, CollectionKind.CALENDAR if shipped[0].day else CollectionKind.LADDER)
    name = contents.row.name  # The stored spelling may differ in case.
    held = {(slot.date, slot.place): slot for slot in contents.slots}
    unique_set, provenance, added = edit.unique_set(), Provenance(edit.settings), []
    former, filters = former_slots(edit.bank, name), StatedFilters(edit, contents)
    for one, place in _assign_places(contents, shipped, former):
        day = one.day.isoformat() if one.day else None
        if occupant := held.get((day, place)):
            if occupant.id != one.id and (day, place, one.id) not in former:
                cause = f"{quoted(occupant.collection)} has another puzzle for {label_of(occupant)}"
                raise BadInput(f"Line {one.line}: {cause}. Nothing was adopted.")
            continue
        finding = guarded_check(edit.game, one.claim.puzzle, one.rules or edit.rules, one.claim.solution)
        if finding.problems:
            candidate = _unsound_candidate(one, finding)
        else:
            candidate = candidate_of(edit.game, provenance.sound(one.claim, finding))
            candidate = filters.named(candidate, one.claim.source.get("recipe"))
        slot = edit.slot(name, Offer(candidate), date=day, place=place, chapter=one.chapter, skip=one.skip)
        slot.frozen_rules = json_text(one.rules.to_dict()) if one.rules else None
        if finding.problems:
            rival = json_text(finding.rival.to_dict()) if finding.rival else None
            slot.problems, slot.evidence = ",".join(finding.problems), evidence_of(finding.message, rival)
        elif one.claim.source.get(WITHDRAWN):
            slot.problems, slot.evidence = VETOED, evidence_of("It was withdrawn where it was shipped.")
        elif one.rules:
            unique_set.add(candidate)
        elif (outcome := unique_set.admit(candidate)) != ACCEPTED:
            slot.problems, slot.evidence = outcome, evidence_of(SLOT_FAULTS[outcome])
        held[day, place] = slot
        added.append(slot)
    _carry_version(contents.row, shipped)
    edit.commit([Change(contents.row, added)])
    if out_of_order := CollectionContents(contents.row, [*contents.slots, *added]).out_of_order:
        log.warning("%s does not climb at %s.", quoted(name), listed(out_of_order))
    return added


def _carry_version(row: Collection, shipped: Sequence[Shipped]) -> None:
    """Take over the version of an imported pack, so that an app sees the next pack as newer."""
    pack = shipped[0].pack or {}
    version = pack.get("version")
    if type(version) is int and row.version < version < 1 << 62:
        puzzles = [one.claim.source for one in shipped if one.pack is pack]
        row.version, row.digest = version, content_digest(pack.get("rules"), puzzles)


def _assign_places(
    contents: CollectionContents, shipped: Sequence[Shipped], former: set[tuple[str | None, int, str]]
) -> list[tuple[Shipped, int]]:
    """Pair each record with its level number, or with its position among its date's puzzles.

    A level without a number goes at the end, unless the ladder has or once had that puzzle. Then it takes the
    same number again, so that repeating an import changes nothing.
    """
    places, on_date = [], Counter[date]()
    known: dict[str, list[int]] = {}
    top = contents.slots[-1].place if contents.slots else 0
    current = ((None, slot.place, slot.id) for slot in contents.slots)
    for _, place, id_ in sorted({*former, *current}, key=lambda one: one[1]):
        known.setdefault(id_, []).extend([place] * (place <= top))
    numbered = all(one.level for one in shipped)
    for one in sorted(shipped, key=lambda one: one.level or 0) if numbered else shipped:
        if one.day:
            on_date[one.day] += 1
            places.append((one, on_date[one.day]))
            continue
        level = one.level or (known[one.id].pop(0) if known.get(one.id) else top + 1)
        if level > min(top + 1, MOST_LEVELS):
            too_long = f"a ladder has at most {MOST_LEVELS:,} levels"
            cause = too_long if level > MOST_LEVELS else f"level {top + 1} is missing"
            raise BadInput(f"Line {one.line} is level {level}, but {cause}. Nothing was adopted.")
        top = max(top, level)
        places.append((one, level))
    return places


def _unsound_candidate(one: Shipped, finding: Finding[Model]) -> Candidate:
    """Build the candidate for an unsound puzzle, keeping the solution that its record claims.

    It has no traits, and its id serves as its duplicate key, so it blocks no other puzzle.
    """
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
