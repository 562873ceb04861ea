"""Waiting for a database or a broker that is not there yet, or has gone away."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from puzzlefarm.errors import Unreachable
from puzzlefarm.settings import Settings
from storage.bank import Bank
from storage.games import rule_conflicts
from storage.schema import open_bank

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_REPEAT_SECONDS = 30


class Outages:
    """Tells of an outage when it starts, and then only now and again."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._quiet_until = 0.0

    @contextmanager
    def ridden_out(self, *fatal: type[Unreachable]) -> Iterator[None]:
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


def wait_for_bank(settings: Settings, stop: threading.Event) -> Bank | None:
    """Open the bank, creating it if this process is the first. None if told to stop before it is there."""
    outages = Outages(stop)
    while not stop.is_set():
        with outages.ridden_out():
            bank = open_bank(settings.db, create=True)
            # Refusing to start would take a farm down over a file that it does not go by.
            for conflict in rule_conflicts(bank, settings):
                log.warning("%s Until then the bank's value holds.", conflict)
            return bank
    return None
