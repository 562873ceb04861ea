"""The one way in which a child does a range of any kind: claim it, work, hand in under the lease."""

import logging
import time
from collections.abc import Callable

from puzzlefarm.errors import Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.crashes import release_crashed_range
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.ranges import Lease
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import NO_SEED, ChildState
from puzzlefarm_workers.tasks.signature import Prover

log = logging.getLogger(__name__)

HandIn = Callable[[], object]
"""The transaction that delivers a range's results."""


class TaskContext:
    """What all of a child's tasks work with."""

    def __init__(self, bank: Bank, settings: Settings, worker: WorkerRow, state: ChildState) -> None:
        self.bank = bank
        self.settings = settings
        self.worker = worker
        self.state = state
        self.prover = Prover(bank, state.proving)

    def time_to_stop(self) -> float:
        """A range that was cut too large is handed in as far as it got, so that others can take the rest."""
        return time.monotonic() + 3 * self.settings.range_seconds

    def under_lease(self, range_id: int, work: Callable[[Lease, range], HandIn]) -> object:
        """What the hand-in returned. False if the range was not this child's to do."""
        seconds = self.settings.lease_seconds
        claimed = self.state.may_claim() and ranges.claim(self.bank, range_id, self.worker.name, seconds)
        if not claimed:
            return False
        lease, span = claimed
        with self.state.holding(lease) as doing:
            try:
                hand_in = work(lease, span)
                doing.seed = NO_SEED
                return self._persistently(hand_in)
            except Unreachable:
                raise
            except Exception:
                log.exception("Range %d raised an error.", range_id)
                return release_crashed_range(self.bank, lease, doing.culprit, raised=True)

    def _persistently(self, hand_in: HandIn) -> object:
        """Ride out a short loss of the database, sooner than do a range again."""
        give_up = time.monotonic() + self.settings.lease_seconds
        while True:
            try:
                return hand_in()
            except Unreachable as error:
                if isinstance(error, DiskFault) or time.monotonic() > give_up:
                    raise
                self.state.report(error)
                time.sleep(0.5)
