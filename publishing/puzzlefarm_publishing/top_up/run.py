"""Runs one top-up. It has no state outside the bank, so any number of top-ups may run at once.

Filling a calendar needs no workers, but kept quotas and re-verifications do. A standing farm has
those, and its scheduler starts re-verifications. On a bank without one, the top-up does both, as `run` would.
"""

import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from filelock import Timeout

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.kept_quotas import kept_jobs, needs_refill, refill
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.jobs import JobReport, read_report
from puzzlefarm_jobs.reverification.report import ReverificationReport
from puzzlefarm_jobs.reverification.request import request_unattended
from puzzlefarm_jobs.worker_registry import has_standing_farm
from puzzlefarm_publishing.calendars.gaps import Outline
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.report import Replacement
from puzzlefarm_publishing.top_up.calendars import needs_top_up, top_up_calendar
from puzzlefarm_scheduler.kept_work import KeptWork
from puzzlefarm_scheduler.local_run import exclusive_use
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.queries.collections import read_outlines
from puzzlefarm_storage.queries.games import read_game
from puzzlefarm_storage.queries.reverifications import reverifications_under_way
from puzzlefarm_storage.tables import Job, JobState, ReverificationState

_POLL_SECONDS = 3


@dataclass
class TopUp:
    """The report of one top-up."""

    added: dict[str, int] = field(default_factory=dict)
    """The number of new puzzles, by calendar."""
    replaced: list[Replacement] = field(default_factory=list)
    jobs: list[JobReport] = field(default_factory=list)
    """The kept jobs that it submitted again or ran."""
    reverified: list[str] = field(default_factory=list)
    is_deferred: bool = False
    """Whether work was left because another command is running workers on the bank."""
    failures: dict[str, str] = field(default_factory=dict)
    """What could not be done, by calendar, job or game."""

    def to_dict(self) -> Json:
        return {
            "added": self.added,
            "replaced": [one.to_dict() for one in self.replaced],
            "jobs": [report.to_dict() for report in self.jobs],
            "reverified": self.reverified,
            "deferred": self.is_deferred,
            "failures": [f"{subject}: {cause}" for subject, cause in self.failures.items()],
        }


def due_work(bank: Bank, settings: Settings) -> list[Hashable]:
    """List what a top-up would do. The list changes whenever another try might end differently."""
    today, outlines = today_in(bank, settings), read_outlines(bank, only_kept=True)
    due: list[Hashable] = [_state_of(one, today) for one in outlines if needs_top_up(one, today)]
    jobs = kept_jobs(bank)
    due += [(job.id, live) for job, live in jobs if needs_refill(bank, job, live)]
    if (outlines or jobs) and not has_standing_farm(bank, settings):
        due += [job.id for job, _ in jobs if job.state in ACTIVE]
        due += [game.about.name for game in _games_to_reverify(bank, outlines, jobs)]
    return due


def _state_of(outline: Outline, today: date) -> Hashable:
    return outline.row.name, outline.row.revision, today


def top_up(bank: Bank, settings: Settings, caller: BankCaller | None = None) -> TopUp:
    """Games make their puzzles through `caller`, which by default runs them in this process."""
    done, caller = TopUp(), caller or bank
    # Calendars go first, because players wait for them, and the rest may take long.
    calendars = _Calendars(bank, settings, caller, done)
    calendars.top_up()
    if has_standing_farm(bank, settings):
        _refill_quotas(bank, settings, caller, done)
        return done
    try:
        with exclusive_use(bank, wait=False), KeptWork(bank, settings, calendars.top_up_periodically) as work:
            if games := _games_to_reverify(bank, read_outlines(bank, only_kept=True), kept_jobs(bank)):
                request_unattended(bank, games, settings, night=None)
                _note_reverifications(work.reverify(games), done)
                calendars.top_up()
            _refill_quotas(bank, settings, caller, done, work)
    except Timeout:
        done.is_deferred = True
    return done


class _Calendars:
    """Tops up the kept calendars. One that has been tried is tried again only when it or the date changes."""

    def __init__(self, bank: Bank, settings: Settings, caller: BankCaller, done: TopUp) -> None:
        self._bank, self._settings, self._caller, self._done = bank, settings, caller, done
        self._tried: set[Hashable] = set()
        self._next_time = 0.0

    def top_up_periodically(self) -> None:
        if time.monotonic() >= self._next_time:
            self.top_up()

    def top_up(self) -> None:
        done, today = self._done, today_in(self._bank, self._settings)
        for outline in read_outlines(self._bank, only_kept=True):
            if _state_of(outline, today) in self._tried or not needs_top_up(outline, today):
                continue
            name = outline.row.name
            result = top_up_calendar(self._bank, self._settings, outline, today, self._caller)
            self._tried.add(_state_of(outline, today))
            if result.added:
                done.added[name] = done.added.get(name, 0) + result.added
            done.replaced += result.replaced
            done.failures.pop(subject := f"Calendar {quoted(name)}", None)
            if result.failure:
                done.failures[subject] = result.failure
        self._next_time = time.monotonic() + _POLL_SECONDS


def _refill_quotas(
    bank: Bank, settings: Settings, caller: BankCaller, done: TopUp, work: KeptWork | None = None
) -> None:
    """Queue the kept jobs that have fallen short. Given `work`, run them and any others that are queued."""
    jobs = kept_jobs(bank)
    ids = [refill(bank, settings, job, caller) for job, live in jobs if needs_refill(bank, job, live)]
    ids += [job.id for job, _ in jobs if work and job.state in ACTIVE]
    for report in (work.finish(one) if work else read_report(bank, one) for one in ids):
        done.jobs.append(report)
        if report.job.state in (JobState.EXHAUSTED, JobState.FAILED):
            done.failures[f"Job {report.job.id}"] = str(report.reason)


def _games_to_reverify(
    bank: Bank, outlines: Sequence[Outline], jobs: Sequence[tuple[Job, int]]
) -> list[AnyGame]:
    """Of the games with a kept calendar or quota, return those with new code or an unfinished check."""
    names = {one.row.game for one in outlines} | {job.game for job, _ in jobs}
    begun, games = {one.game for one in reverifications_under_way(bank, sorted(names))}, []
    for name in sorted(names):
        # A game that cannot be loaded is reported by the top-up of its calendar or its quota.
        with suppress(BadInput):
            game, row = load_game(name), read_game(bank, name)
            if row and (name in begun or game.source_hash not in row.sources):
                games.append(game)
    return games


def _note_reverifications(reports: Sequence[ReverificationReport], done: TopUp) -> None:
    for row in (report.row for report in reports):
        if row.state == ReverificationState.DONE:
            done.reverified.append(row.game)
        elif row.state in (ReverificationState.HELD, ReverificationState.FAILED):
            done.failures[f"The re-verification of {row.game}"] = str(row.reason)
