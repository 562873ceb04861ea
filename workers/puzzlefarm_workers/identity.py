"""Names a worker and registers it in the bank.

A name outlasts the process that holds it, so an order to drain or block a worker survives a restart.
"""

import os
import re
import secrets
import socket

from puzzlefarm import __version__
from puzzlefarm.engine.processes import usable_cores
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.passwords import without_passwords
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.tables import WorkerRow

_NAME = re.compile(r"\w[\w.@-]{0,99}")
_LONGEST_STALL_SECONDS = 3600
"""After this long past a worker's deadline, its process id may belong to another program."""


def check_name(name: str) -> None:
    """Raise `BadInput` if this is not a valid name for a worker."""
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"A worker's name has up to 100 letters, digits and any of . @ - _, unlike {quoted(name)}."
        )


def describe_worker(settings: Settings, name: str | None = None, job: int | None = None) -> WorkerRow:
    """Build the unsaved row for a worker in this process, with a new queue.

    A worker without a name is local: it serves only the command that starts it.
    """
    token = secrets.token_hex(8)
    return WorkerRow(
        name=name or f"local-{token[:8]}",
        queue=f"puzzlefarm.{token}",
        host=socket.gethostname(),
        pid=os.getpid(),
        cores=settings.workers or usable_cores(),
        version=__version__,
        broker=without_passwords(settings.broker.strip()),
        local=name is None,
        job=job,
    )


def join_as(bank: Bank, settings: Settings, worker: WorkerRow) -> bool:
    """Register the worker. Return False if another live process holds its name."""
    return worker_registry.join(bank, worker, settings.lease_seconds, _is_dead)


def join_by_host_name(bank: Bank, settings: Settings) -> WorkerRow:
    """Register a worker under the host's name, or the first free one of HOST-2, HOST-3 and so on."""
    host, number = socket.gethostname(), 1
    while True:
        worker = describe_worker(settings, host if number == 1 else f"{host}-{number}")
        if join_as(bank, settings, worker):
            return worker
        number += 1


def _is_dead(holder: WorkerRow, time: float) -> bool:
    """Return whether the worker that holds a name is dead, so that the name can be taken.

    On another host only its deadline can tell. On this host its process can be looked up.
    """
    if holder.host != socket.gethostname():
        return time > holder.deadline
    # A restarted container reuses its process id, so a holder with our own id is an earlier process.
    is_gone = holder.pid == os.getpid() or not _process_exists(holder.pid)
    return is_gone or time > holder.deadline + _LONGEST_STALL_SECONDS


def _process_exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
