"""The tasks that a pool child performs. The message for any of them may come late, twice or never."""

import logging
from collections.abc import Callable

from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.bank import DiskFault
from puzzlefarm_storage.tables import RangeKind
from puzzlefarm_workers.tasks.context import Bench
from puzzlefarm_workers.tasks.generate import Making
from puzzlefarm_workers.tasks.reverify import Checking
from puzzlefarm_workers.transport.broker import ADMIT, PING, PROVE, PROVE_RULES, task_for

log = logging.getLogger(__name__)

TASK_NAMES = (PING, PROVE, PROVE_RULES, ADMIT, *map(task_for, RangeKind))


class Child:
    def __init__(self, bench: Bench) -> None:
        making, checking = Making(bench), Checking(bench)
        self._seat = bench.seat
        self._tasks: dict[str, Callable[..., None]] = {
            PING: lambda: None,
            PROVE: making.prove,
            task_for(RangeKind.GENERATE): making.generate,
            task_for(RangeKind.AUDIT): making.audit,
            ADMIT: making.admit,
            PROVE_RULES: checking.prove,
            task_for(RangeKind.CHECK): checking.check,
            task_for(RangeKind.SETTLE): checking.settle,
        }

    def perform(self, task: str, *ids: int) -> None:
        """A task that loses the database just ends: its lease runs out, and the scheduler sends it again."""
        with self._seat.task():
            try:
                self._tasks[task](*ids)
            except DiskFault as fault:
                self._seat.disk_fault = str(fault).encode()[:999]
            except Unreachable as error:
                self._seat.report(error)
                log.warning("%s", error)
