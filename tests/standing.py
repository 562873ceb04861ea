"""A standing farm of real processes, which a test watches through the bank."""

import signal
from contextlib import suppress

from sqlmodel import select

from puzzlefarm.errors import Unreachable
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_storage.tables import Range
from tests.servers import wait_until


class StandingFarm:
    def __init__(self, shell, db, broker, **settings):
        self.shell = shell
        self.bank = open_bank(db, create=True)
        settings = {"db": db, "broker": broker, "lease_seconds": 3, "reverify_at": "never"} | settings
        shell.env |= {f"PUZZLEFARM_{key.upper()}": str(value) for key, value in settings.items()}

    def scheduler(self, **variables):
        return self.shell.start("scheduler", **variables)

    def worker(self, name, processes=1, **options):
        return self.shell.start("worker --name", name, "--workers", processes, **options)

    def submit(self, line, **variables):
        return self.shell.run(f"submit {line} --json", **variables).json()["job"]

    def wait(self, condition, seconds=90, pause=0.1):
        """Until the condition holds of `status --json`, through any outage."""

        def holds():
            with suppress(Unreachable):
                return condition(self.status())

        return wait_until(holds, seconds, pause)

    def status(self):
        return read_status(self.bank).to_dict()

    def report(self, job):
        return self.status()["jobs"][job - 1]

    def wait_for_workers(self, **states):
        self.wait(
            lambda status: states.items() <= {one["name"]: one["state"] for one in status["workers"]}.items()
        )

    def wait_for_progress(self, job, seconds=90):
        """Until seeds are admitted that were not when this was called."""
        seeds = self.wait(lambda status: status["jobs"][job - 1])["seeds"]
        self.wait(lambda status: status["jobs"][job - 1]["seeds"] > seeds, seconds)

    def finish(self, job):
        self.wait(
            lambda status: status["jobs"][job - 1]["state"] not in ("queued", "running"), 200, pause=0.3
        )
        return self.report(job)

    def ranges(self, **values):
        with self.bank.reading() as session:
            return session.exec(select(Range).filter_by(**values)).all()

    def freeze_with_a_lease(self, worker, name):
        """Stop a worker and its children while it holds a lease, and give that range."""

        def caught():
            if self.ranges(worker=name, state="leased"):
                worker.signal_group(signal.SIGSTOP)
                if held := self.ranges(worker=name, state="leased"):
                    return held[0]
                worker.signal_group(signal.SIGCONT)
            return None

        return wait_until(caught, pause=0.005)
