"""Runs a top-up's jobs and re-verifications on a bank that has no standing farm."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property

from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.jobs import JobReport, read_report
from puzzlefarm_jobs.reverification.report import ReverificationReport
from puzzlefarm_scheduler.local_run import follow_job, local_farm
from puzzlefarm_scheduler.loop import LocalScope
from puzzlefarm_scheduler.reverify import compile_games, follow_reverifications
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import rules_in_bank
from puzzlefarm_storage.queries.reverifications import reverifications_under_way
from puzzlefarm_workers.identity import describe_worker
from puzzlefarm_workers.transport.broker import Sender


class KeptWork(ExitStack):
    """Runs all the work on one local worker, started on first use, since a process can start only one.

    Work that is cut short stays under way, for the next top-up.
    """

    def __init__(self, bank: Bank, settings: Settings, meanwhile: Callable[[], None]) -> None:
        """`meanwhile` is called between rounds of scheduling, as the work may take days."""
        super().__init__()
        self._bank, self._settings, self._meanwhile = bank, settings, meanwhile
        self._reverifications: list[int] = []
        self._scope = LocalScope(describe_worker(settings), self._reverifications, serves_kept_jobs=True)

    @cached_property
    def _advance(self) -> Callable[[], None]:
        sender = Sender(self._settings.broker)
        return self.enter_context(local_farm(self._bank, self._settings, sender, self._scope))

    def reverify(self, games: Sequence[AnyGame]) -> list[ReverificationReport]:
        """Finish those of the games' re-verifications that were requested for this process's code."""
        ours = {
            rules_fingerprint(game, rules) for game in games if (rules := rules_in_bank(self._bank, game))
        }
        under_way = reverifications_under_way(self._bank, [game.about.name for game in games])
        if not (ids := [one.id for one in under_way if one.fingerprint in ours]):
            return []
        compile_games(games)
        self._reverifications += ids
        return follow_reverifications(self._bank, ids, self._advance, lambda _: self._meanwhile())

    def finish(self, job: int) -> JobReport:
        report = read_report(self._bank, job)
        if report.job.state not in ACTIVE:
            return report
        return follow_job(self._bank, self._scope.worker, report, self._advance, lambda _: self._meanwhile())
