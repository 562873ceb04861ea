"""Turns a command's arguments into a queued job. The job is validated before a bank is created."""

import time
from collections.abc import Callable
from math import isfinite

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import BadInput
from puzzlefarm.models import Json
from puzzlefarm.recipes import define
from puzzlefarm.seeds import SEED_LIMIT, parse_range
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import Quota, submit_job
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.status import read_status
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import rules_in_force
from puzzlefarm_storage.schema import open_or_create
from puzzlefarm_workers.retry import Outages


def quota_of(
    count: int | None,
    seeds: str | None,
    max_seeds: int | None,
    max_cpu: float | None,
    priority: int | None = None,
    keep: bool = False,
) -> Quota:
    """Build a job's quota from the command's options. Raise `BadInput` if they are invalid."""
    if (count is None) == (seeds is None):
        raise BadInput("Say how much to make with either --count N or --seeds A:B.")
    if max_cpu is not None and not (isfinite(max_cpu) and max_cpu > 0):
        raise BadInput(f"--max-cpu is a number of seconds above 0, not {max_cpu:g}.")
    if keep and count is None:
        raise BadInput("--keep keeps a number of live puzzles in the bank, so it needs --count N.")
    span = range(SEED_LIMIT) if seeds is None else parse_range(seeds)
    return Quota(count, span, max_seeds, max_cpu, priority, keep)


class Submission:
    """A job to submit, whose game and recipe have been looked up."""

    def __init__(self, settings: Settings, game: str, recipe: str, changes: Json, quota: Quota) -> None:
        self._settings = settings
        self._game = load_game(game)
        self._definition = define(self._game, recipe, settings.recipes_of(self._game), changes)
        self._quota = quota
        self.noun = self._game.about.noun

    def open_bank(self) -> Bank:
        """Open the bank. If there is none, create it, provided that the recipe is possible."""
        game, settings = self._game, self._settings
        return open_or_create(settings.db, lambda: Maker(game, self._definition, settings.rules_of(game)))

    def submit(self, bank: Bank) -> int:
        """Compute the job's signature under the bank's rules, queue the job, and return its id."""
        maker = Maker(self._game, self._definition, rules_in_force(bank, self._game, self._settings))
        return submit_job(bank, maker, take_sample(maker), self._quota, self._settings)


def wait_for_job(bank: Bank, job_id: int, show: Callable[[JobReport], None]) -> JobReport:
    """Follow a job on the standing farm until it ends, through pauses and outages."""
    outages = Outages()
    while True:
        with outages.retrying():
            (report,) = read_status(bank, job_id).jobs
            show(report)
            if report.has_ended:
                return report
        time.sleep(0.25)
