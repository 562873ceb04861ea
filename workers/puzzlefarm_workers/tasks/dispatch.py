"""The tasks that a pool child performs. The message for any of them may come late, twice or never."""

import logging
from collections.abc import Callable

from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.bank import DiskFault
from puzzlefarm_storage.tables import RangeKind
from puzzlefarm_workers.tasks.context import TaskContext
from puzzlefarm_workers.tasks.generate import GenerationTasks
from puzzlefarm_workers.tasks.reverify import ReverificationTasks
from puzzlefarm_workers.transport.broker import ADMIT, PING, PROVE, PROVE_RULES, task_for

log = logging.getLogger(__name__)

TASK_NAMES = (PING, PROVE, PROVE_RULES, ADMIT, *map(task_for, RangeKind))


class Dispatcher:
    def __init__(self, context: TaskContext) -> None:
        making, checking = GenerationTasks(context), ReverificationTasks(context)
        self._state = context.state
        self._tasks: dict[str, Callable[..., None]] = {
            PING: lambda: None,
            PROVE: making.prove,
            task_for(RangeKind.GENERATE): making.generate,
            task_for(RangeKind.AUDIT): making.audit,
            ADMIT: making.admit,
            PROVE_RULES: checking.prove,
            task_for(RangeKind.CHECK): checking.check,
            task_for(RangeKind.SETTLE): checking.finalize,
        }

    def perform(self, task: str, *ids: int) -> None:
        """A task that loses the database just ends: its lease runs out, and the scheduler sends it again."""
        with self._state.task():
            try:
                self._tasks[task](*ids)
            except DiskFault as fault:
                self._state.disk_fault = str(fault).encode()[:999]
            except Unreachable as error:
                self._state.report(error)
                log.warning("%s", error)
