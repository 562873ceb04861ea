"""Maps Celery's task names to the code that a child runs. Any message may arrive late, twice or never."""

import logging
from collections.abc import Callable

from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.bank import DiskFault
from puzzlefarm_storage.tables import RangeKind
from puzzlefarm_workers.tasks.admit import AdmissionTask
from puzzlefarm_workers.tasks.context import TaskContext
from puzzlefarm_workers.tasks.generate import GenerationTasks
from puzzlefarm_workers.tasks.reverify import ReverificationTasks
from puzzlefarm_workers.transport.broker import ADMIT, PING, PROVE, PROVE_RULES, task_for

log = logging.getLogger(__name__)

TASK_NAMES = (PING, PROVE, PROVE_RULES, ADMIT, *map(task_for, RangeKind))


class Dispatcher:
    """Runs the tasks of one child process."""

    def __init__(self, context: TaskContext) -> None:
        generation, reverification = GenerationTasks(context), ReverificationTasks(context)
        self._state = context.state
        self._tasks: dict[str, Callable[..., None]] = {
            PING: lambda: None,
            PROVE: generation.prove,
            task_for(RangeKind.GENERATE): generation.generate,
            task_for(RangeKind.AUDIT): generation.audit,
            ADMIT: AdmissionTask(context).admit,
            PROVE_RULES: reverification.prove,
            task_for(RangeKind.CHECK): reverification.check,
            task_for(RangeKind.SETTLE): reverification.finalize,
        }

    def perform(self, task: str, *ids: int) -> None:
        """Run the named task.

        A task that loses the database reports the fault and ends. Its lease then expires, and the scheduler
        sends the range again.
        """
        with self._state.running_task():
            try:
                self._tasks[task](*ids)
            except DiskFault as fault:
                self._state.disk_fault = str(fault).encode()[:999]
            except Unreachable as error:
                self._state.report_fault(error)
                log.warning("%s", error)
