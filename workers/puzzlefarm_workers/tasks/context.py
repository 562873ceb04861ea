"""What all tasks share, and the steps for any range: claim it, do the work, hand in the results."""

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
    """The bank, settings, shared state and prover of one child process."""

    def __init__(self, bank: Bank, settings: Settings, worker: WorkerRow, state: ChildState) -> None:
        self.bank = bank
        self.settings = settings
        self.worker = worker
        self.state = state
        self.prover = Prover(bank, state.proving)

    def time_to_stop(self) -> float:
        """Return the monotonic time at which work on a range that starts now should stop.

        A range that was cut too large is handed in as far as it got, so that other children can take the
        rest.
        """
        return time.monotonic() + 3 * self.settings.range_seconds

    def under_lease(self, range_id: int, work: Callable[[Lease, range], HandIn]) -> object:
        """Claim a range, run `work` on it, and return the result of the hand-in that `work` gives.

        Return False if the range could not be claimed. If the work raises anything but `Unreachable`, release
        the range as after a crash, and return whether it was given up.
        """
        seconds = self.settings.lease_seconds
        claimed = self.state.may_claim() and ranges.claim(self.bank, range_id, self.worker.name, seconds)
        if not claimed:
            return False
        lease, span = claimed
        with self.state.holding(lease) as current:
            try:
                hand_in = work(lease, span)
                current.seed = NO_SEED
                return self._retry_hand_in(hand_in)
            except Unreachable:
                raise
            except Exception:
                log.exception("Range %d raised an error.", range_id)
                return release_crashed_range(self.bank, lease, current.culprit, raised=True)

    def _retry_hand_in(self, hand_in: HandIn) -> object:
        """Retry for up to one lease while the database is down, which is cheaper than redoing the range."""
        deadline = time.monotonic() + self.settings.lease_seconds
        while True:
            try:
                return hand_in()
            except Unreachable as error:
                if isinstance(error, DiskFault) or time.monotonic() > deadline:
                    raise
                self.state.report_fault(error)
                time.sleep(0.5)
