"""Who a worker is. A name outlasts its process, so that an order to drain or block it does too."""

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
_LONGEST_FREEZE = 3600
"""Seconds. A silent worker's process id may belong to another program after that."""


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"A worker's name has up to 100 letters, digits and any of . @ - _, unlike {quoted(name)}."
        )


def describe_worker(settings: Settings, name: str | None = None, job: int | None = None) -> WorkerRow:
    """A worker on this machine. One without a name serves only the command that starts it."""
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
    """False if another process holds the name."""
    return worker_registry.join(bank, worker, settings.lease_seconds, _is_dead)


def join_by_host_name(bank: Bank, settings: Settings) -> WorkerRow:
    """Take the host's name, or the first of HOST-2, HOST-3 and so on that is free."""
    host, number = socket.gethostname(), 1
    while True:
        worker = describe_worker(settings, host if number == 1 else f"{host}-{number}")
        if join_as(bank, settings, worker):
            return worker
        number += 1


def _is_dead(holder: WorkerRow, time: float) -> bool:
    if holder.host != socket.gethostname():
        return time > holder.deadline
    # A container that is started again has its old process id.
    return time > holder.deadline + _LONGEST_FREEZE or holder.pid == os.getpid() or not _exists(holder.pid)


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
