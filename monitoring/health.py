"""What is wrong with a farm that can be seen from its bank, for `doctor` and the page."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from storage.audits import disagreement_in_words
from storage.status import Status
from storage.tables import ReverificationState


class Trouble(NamedTuple):
    part: Literal["workers", "jobs", "games"]
    message: str
    """The cause and the remedy."""


def troubles(status: Status) -> Iterator[Trouble]:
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
