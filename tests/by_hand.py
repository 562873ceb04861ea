"""Drives the bank one step at a time in this process, with no queue, so that a test chooses the order."""

import json

from sqlalchemy import text
from sqlmodel import select

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import Maker, maker_for
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.settings import Settings
from puzzlefarm.stream import Stream
from puzzlefarm_jobs import worker_registry
from puzzlefarm_jobs.generation.lifecycle import ACTIVE, Quota, submit_job
from puzzlefarm_jobs.reports.jobs import read_report
from puzzlefarm_jobs.reverification.report import full_report, latest_reverifications
from puzzlefarm_jobs.reverification.request import request_reverification
from puzzlefarm_scheduler.loop import Scheduler
from puzzlefarm_storage.queries.games import rules_in_force
from puzzlefarm_storage.queries.puzzles import banked_records
from puzzlefarm_storage.queries.reverifications import read_reverification
from puzzlefarm_storage.tables import Range
from puzzlefarm_workers.child_state import shared_child_states
from puzzlefarm_workers.identity import describe_worker
from puzzlefarm_workers.tasks.context import TaskContext
from puzzlefarm_workers.tasks.dispatch import Dispatcher
from puzzlefarm_workers.transport.broker import ADMIT


def faults(recipe, **seeds):
    """The value of SUMS_FAULTS that gives each named fault to its seeds."""
    by_key = {Stream.of("sums", recipe, seed).key: fault for fault, some in seeds.items() for seed in some}
    return json.dumps(by_key)


class HandFarm:
    def __init__(self, bank, **settings):
        self.bank = bank
        self.settings = Settings(
            **{"workers": 1, "range_seeds": 10, "audit_share": 0, "admit_seconds": 0} | settings
        )
        self.scheduler = Scheduler(bank, self.settings, sender=self)
        self.mail = []
        self.children = {}
        self.workers = {}

    def send(self, messages):
        self.mail += messages

    def add_worker(self, name):
        row = self.workers[name] = describe_worker(self.settings, name)
        worker_registry.join(self.bank, row, 3600, is_dead=lambda *_: True)
        self.children[row.queue] = Dispatcher(
            TaskContext(self.bank, self.settings, row, shared_child_states(1)[0])
        )
        return row

    def submit(self, game="sums", recipe="plenty", **quota):
        maker = maker_for(game, recipe, self.settings)
        maker = Maker(maker.game, maker.definition, rules_in_force(self.bank, maker.game, self.settings))
        return submit_job(self.bank, maker, take_sample(maker), Quota(**quota), self.settings)

    def deliver(self, message):
        self.children[message.queue].perform(message.task, *message.ids)

    def deliver_all(self):
        mail, self.mail = self.mail, []
        for message in mail:
            self.deliver(message)

    def step(self):
        self.scheduler.make_round()
        self.deliver_all()

    def admit(self, job):
        """Admit what is staged, without the round of scheduling that would ask for it."""
        next(iter(self.children.values())).perform(ADMIT, job)

    def start(self):
        """Prove the jobs, give them their turn and send their first ranges, which stay in the mail."""
        self.step()
        for _ in range(2):
            self.scheduler.make_round()

    def finish(self, job):
        for _ in range(5000):
            if self.report(job).job.state not in ACTIVE:
                return self.report(job).to_dict()
            self.step()
        raise AssertionError(f"The job does not end: {self.report(job)}")

    def run(self, game="sums", recipe="plenty", **quota):
        if not self.workers:
            self.add_worker("first")
        return self.finish(self.submit(game, recipe, **quota))

    def report(self, job):
        return read_report(self.bank, job)

    def ranges(self):
        with self.bank.reading() as session:
            return session.exec(select(Range).order_by(Range.first)).all()

    def export(self, **filters):
        return [record.to_dict() for record in banked_records(self.bank, **filters)]

    def settle(self):
        """Work until no re-verification is under way."""
        for _ in range(5000):
            if all(one.ended_at for one in latest_reverifications(self.bank)):
                return
            self.step()
        raise AssertionError(f"It does not end: {latest_reverifications(self.bank)}")

    def request(self, game="sums", everything=False, **rules):
        settings = Settings(rules={game: rules}, recipes=self.settings.recipes)
        return request_reverification(self.bank, load_game(game), settings, everything)

    def reverify(self, game="sums", everything=False, **rules):
        """Its report as a dict, with `affected` from each id to its result and problems."""
        number = self.request(game, everything, **rules)
        self.settle()
        return summary_of(full_report(self.bank, read_reverification(self.bank, number)))

    def sql(self, statement, **values):
        with self.bank.writing() as session:
            result = session.connection().execute(text(statement), values)
            return result.all() if result.returns_rows else None


def summary_of(report):
    affected = {one.id: (one.result, one.problems) for one in report.affected}
    return {key: value for key, value in report.to_dict().items() if key != "ended"} | {"affected": affected}
