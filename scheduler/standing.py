"""The scheduler of a standing farm. It outlasts the loss of its database and of its broker."""

import logging
import threading
import time

from puzzlefarm.settings import Settings
from scheduler.nightly import Nightly
from scheduler.rounds import Scheduler
from storage.clock import time_of
from storage.roster import scheduler_heartbeat
from workers.broker import standing_sender
from workers.outages import Outages, wait_for_bank

log = logging.getLogger(__name__)


def run_scheduler(settings: Settings, stop: threading.Event) -> None:
    sender = standing_sender(settings.broker)
    bank = wait_for_bank(settings, stop)
    if bank is None:
        return
    with bank:
        log.info("Scheduling the jobs of %s through %s.", bank.name, sender.name)
        scheduler, outages, chores_due = Scheduler(bank, settings, sender), Outages(stop), 0.0
        nightly = Nightly(bank, settings)
        while not stop.wait(scheduler.pause):
            with outages.ridden_out():
                if time.monotonic() > chores_due:
                    scheduler_heartbeat(bank, settings.lease_seconds)
                    nightly.look(time_of(bank))
                    chores_due = time.monotonic() + settings.lease_seconds / 5
                scheduler.make_round()
