"""Waits for a database or a broker that is not up yet or has gone away, and remembers the fault."""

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
    """Paces a retry loop during an outage. It logs the first error, and then one every 30 seconds."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._quiet_until = 0.0

    @contextmanager
    def retrying(self, *fatal: type[Unreachable]) -> Iterator[None]:
        """Catch `Unreachable`, except the `fatal` kinds, and pause before the caller tries again."""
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
    """The latest fault of a process. Its heartbeat reports this, so `status` and the page can show it."""

    def __init__(self, settings: Settings) -> None:
        # Failed work is retried within two leases, so a lasting fault is recorded again before it expires.
        self._seconds = 2 * settings.lease_seconds
        self._fault: ServiceFault | None = None
        self._until = 0.0

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Record a `ServiceFault` that the block raises, and raise it again."""
        try:
            yield
        except ServiceFault as fault:
            self.record(fault)
            raise

    def record(self, fault: ServiceFault) -> None:
        # An unreachable database is not recorded: by the time a heartbeat can report it, it is over.
        if fault.kind != "database-unreachable":
            self._fault, self._until = fault, time.monotonic() + self._seconds

    def clear_broker_fault(self) -> None:
        if (fault := self._fault) and fault.kind.startswith("broker"):
            self._fault = None

    def to_dict(self) -> Json | None:
        """Return the fault as the heartbeat stores it, or None if there is no recent one."""
        fault = self._fault
        if fault is None or time.monotonic() > self._until:
            return None
        return {"kind": fault.kind, "cause": fault.cause, "remedy": fault.remedy}


def wait_for_bank(settings: Settings, stop: threading.Event) -> Bank | None:
    """Wait for the database, then open or create the bank. Return None if `stop` is set first."""
    outages = Outages(stop)
    while not stop.is_set():
        with outages.retrying():
            bank = open_bank(settings.db, create=True)
            # Only warn. The farm uses the bank's rules, so a settings file must not keep it from starting.
            for conflict in rule_conflicts(bank, settings):
                log.warning("%s Until then the bank's value holds.", conflict)
            return bank
    return None
