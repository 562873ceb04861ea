"""Waiting for a database or a broker that is not there yet, or has gone away."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from puzzlefarm.errors import Unreachable
from puzzlefarm.models import Json
from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.games import rule_conflicts
from puzzlefarm_storage.schema import open_bank

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_REPEAT_SECONDS = 30


class Outages:
    """Tells of an outage when it starts, and then only now and again."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._quiet_until = 0.0

    @contextmanager
    def retrying(self, *fatal: type[Unreachable]) -> Iterator[None]:
        """Swallow `Unreachable`, but for the `fatal` kinds, and pause before the caller tries again."""
        try:
            yield
        except fatal:
            raise
        except Unreachable as error:
            if time.monotonic() > self._quiet_until:
                self._quiet_until = time.monotonic() + _REPEAT_SECONDS
                log.warning("%s Waiting for it.", error)
            self._stop.wait(_RETRY_SECONDS)


class RecentFault:
    """The fault that a process reports in its heartbeat, so that `status` and the page can show it."""

    def __init__(self, settings: Settings) -> None:
        # Failed work is tried again within two leases, so a fault that lasts is met again by then.
        self._seconds = 2 * settings.lease_seconds
        self._fault: ServiceFault | None = None
        self._until = 0.0

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Note a `ServiceFault` that passes through."""
        try:
            yield
        except ServiceFault as fault:
            self.note(fault)
            raise

    def note(self, fault: ServiceFault) -> None:
        # A heartbeat gets through only once the database can be reached again.
        if fault.kind != "database-unreachable":
            self._fault, self._until = fault, time.monotonic() + self._seconds

    def clear_broker_fault(self) -> None:
        if (fault := self._fault) and fault.kind.startswith("broker"):
            self._fault = None

    def to_dict(self) -> Json | None:
        fault = self._fault
        if fault is None or time.monotonic() > self._until:
            return None
        return {"kind": fault.kind, "cause": fault.cause, "remedy": fault.remedy}


def wait_for_bank(settings: Settings, stop: threading.Event) -> Bank | None:
    """Open the bank, creating it if this process is the first. None if told to stop before it is there."""
    outages = Outages(stop)
    while not stop.is_set():
        with outages.retrying():
            bank = open_bank(settings.db, create=True)
            # Refusing to start would take a farm down over a file that it does not go by.
            for conflict in rule_conflicts(bank, settings):
                log.warning("%s Until then the bank's value holds.", conflict)
            return bank
    return None
