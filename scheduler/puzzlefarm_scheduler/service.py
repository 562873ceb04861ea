"""`puzzlefarm scheduler`: the scheduler of a standing farm, which waits out database and broker outages."""

import logging
import threading
import time
from collections.abc import Callable

from puzzlefarm.catalog import working_games
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reports.workers import read_workers
from puzzlefarm_jobs.worker_registry import scheduler_heartbeat
from puzzlefarm_scheduler.loop import Scheduler
from puzzlefarm_scheduler.nightly import request_due
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.sql import time_of
from puzzlefarm_workers.retry import Outages, RecentFault, wait_for_bank
from puzzlefarm_workers.transport.broker import PING, Message, Sender, standing_sender

log = logging.getLogger(__name__)


def run_scheduler(settings: Settings, stop: threading.Event, chore: Callable[[Bank], None]) -> None:
    """Make rounds until `stop` is set, with regular heartbeats, pings and checks for nightly work.

    `chore` is called as often as those, and must be quick.
    """
    sender = standing_sender(settings.broker)
    bank = wait_for_bank(settings, stop)
    if bank is None:
        return
    with bank:
        log.info("Scheduling the jobs of %s through %s.", bank.name, sender.name)
        scheduler, outages, chores_due = Scheduler(bank, settings, sender), Outages(stop), 0.0
        games, fault = list(working_games()), RecentFault(settings)
        while not stop.wait(scheduler.pause):
            with outages.retrying(), fault.recording():
                if time.monotonic() > chores_due:
                    chores_due = time.monotonic() + settings.lease_seconds / 5
                    scheduler_heartbeat(bank, settings.lease_seconds, sender.name, fault.to_dict())
                    request_due(bank, games, settings, time_of(bank))
                    chore(bank)
                    _ping_workers(bank, sender)
                    fault.clear_broker_fault()
                scheduler.make_round()


def _ping_workers(bank: Bank, sender: Sender) -> None:
    """Ping each worker of the standing farm.

    Workers report how long they have had no message, so pings show whether the broker reaches them.
    """
    sender.check()
    workers = [one for one in read_workers(bank) if one.is_present and not one.row.local]
    for worker in workers:
        if worker.misses_pings:
            # Nobody reads its queue, which would otherwise grow without end.
            sender.purge(worker.row.queue)
    sender.send(Message(one.row.queue, PING, ()) for one in workers)
