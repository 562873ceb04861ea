"""What is wrong with a farm that can be seen from its bank, for `doctor` and the page."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from monitoring.upkeep import Upkeep
from publishing.wording import counted, first_few, labels_of
from storage.audits import disagreement_in_words
from storage.collections import Listing
from storage.status import Status
from storage.tables import ReverificationState

_MOST_NAMED = 3


class Trouble(NamedTuple):
    part: Literal["workers", "jobs", "games", "collections"]
    message: str
    """The cause and the remedy."""


def troubles(status: Status, collections: Sequence[Upkeep]) -> Iterator[Trouble]:
    for worker in status.workers:
        if worker.cause:
            yield Trouble(
                "workers",
                f"{worker.row.name} is mismatched. {worker.cause} Give it the same release as the rest.",
            )
    if status.disagreements:
        yield Trouble("workers", disagreement_in_words(status.disagreements[-1]))
    for report in status.jobs:
        for message in filter(None, (report.held_up, report.warning)):
            yield Trouble("jobs", f"Job {report.job.id}: {message}")
    for check in status.reverifications:
        if check.held_up or check.row.state in (ReverificationState.HELD, ReverificationState.FAILED):
            yield Trouble(
                "games", f"The re-verification of {check.row.game} is {check.row.state}. {check.reason}"
            )
    for upkeep in collections:
        yield from (Trouble("collections", message) for message in _needs(upkeep))


def _needs(upkeep: Upkeep) -> Iterator[str]:
    row = upkeep.outline.row
    subject = f"The {row.kind} '{row.name}'"
    if upkeep.needs_repair:
        faults = {"quarantined": upkeep.quarantined, "out of order": upkeep.out_of_order}
        named = "; ".join(_named(slots, fault) for fault, slots in faults.items() if slots)
        yield f"{subject} needs repair: {named}. Run `puzzlefarm repair`."
    if upkeep.is_running_low:
        days = upkeep.days_left or 0
        end = (upkeep.today + timedelta(days)).isoformat()
        left = f"has {counted(days, 'day')} left" if days else "has run out"
        if any(slot.date == end for slot in upkeep.quarantined):
            yield f"{subject} {left}, unless {end} is repaired."
        else:
            yield (
                f"{subject} {left}: {end} has no puzzle. "
                "Extend it with `puzzlefarm daily`, or `drop` it if it has ended."
            )


def _named(slots: Sequence[Listing], fault: str) -> str:
    labels = labels_of(slots)
    return f"{first_few(labels, _MOST_NAMED)} {'are' if labels[1:] else 'is'} {fault}"
