"""What all tasks share, and the steps for any range: claim it, do the work, hand in the results."""

import logging
import time
from collections.abc import Callable
from typing import Concatenate

from puzzlefarm.errors import Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.crashes import release_crashed_range
from puzzlefarm_storage.bank import Bank, BankCaller, DiskFault, P, ResultT
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.ranges import ClaimedRange
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import NO_SEED, ChildState
from puzzlefarm_workers.tasks.signature import Prover

log = logging.getLogger(__name__)

HandIn = Callable[[], object]
"""The transaction that delivers a range's results."""


class TaskContext:
    """The bank, settings, shared state and prover of one child process."""

    def __init__(
        self,
        bank: Bank,
        settings: Settings,
        worker: WorkerRow,
        state: ChildState,
        caller: BankCaller | None = None,
    ) -> None:
        self.bank = bank
        """Using this opens a connection of the process's own. Tasks that every child runs use `call`."""
        self.settings = settings
        self.worker = worker
        self.state = state
        self._caller = caller or bank
        self.prover = Prover(self, state.proving)

    def call(
        self, function: Callable[Concatenate[Bank, P], ResultT], *args: P.args, **kwargs: P.kwargs
    ) -> ResultT:
        """Call a function with the bank, on a connection that the worker's children share."""
        self.state.awaits_database = True
        try:
            return self._caller.call(function, *args, **kwargs)
        finally:
            self.state.awaits_database = False

    def under_lease(self, range_id: int, work: Callable[[ClaimedRange], HandIn]) -> None:
        """Claim a range, run `work` on it, and then the hand-in that `work` gives.

        If the work raises anything but `Unreachable`, release the range as after a crash.
        """
        seconds = self.settings.lease_seconds
        claim = self.state.may_claim() and self.call(ranges.claim, range_id, self.worker.name, seconds)
        if not claim:
            return
        with self.state.holding(claim.lease) as current:
            try:
                hand_in = work(claim)
                current.seed = NO_SEED
                self._retry_hand_in(hand_in)
            except Unreachable:
                raise
            except Exception:
                log.exception("Range %d raised an error.", range_id)
                self.call(release_crashed_range, claim.lease, current.culprit, raised=True)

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
