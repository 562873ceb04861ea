"""Kept quotas. A job that was submitted with `--keep` is submitted again when its recipe falls short."""

from collections.abc import Sequence

from sqlmodel import col, select

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.recipes import Definition
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import UNENDED, Quota, lock_job, stop_job, submit_job
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.queries.games import rules_of
from puzzlefarm_storage.queries.reverifications import reverification_times
from puzzlefarm_storage.queries.tallies import OF_ITS_RECIPE, tally_of
from puzzlefarm_storage.tables import GameRow, Job, JobState, Tally


def kept_jobs(bank: Bank) -> Sequence[tuple[Job, int]]:
    """Return each kept job, with the live puzzles that count towards its quota."""
    query = select(Job, col(Tally.live) + Job.stock).join(Tally, OF_ITS_RECIPE).where(Job.keep)
    with bank.reading() as session:
        return session.exec(query.order_by(col(Job.id))).all()


def needs_refill(bank: Bank, job: Job, live: int) -> bool:
    """Return whether a kept job has ended, and its recipe has or may have too few puzzles."""
    if job.state in UNENDED:
        return False
    if live < (job.count or 0):
        return True
    # A search's matches among other recipes' puzzles are counted only when it is submitted.
    return bool(job.stock) and reverification_times(bank).last_quarantined.get(job.game, 0) > job.active_at


def refill(bank: Bank, settings: Settings, job: Job, caller: BankCaller) -> int:
    """Submit a kept job again, with the recipe and rules that the bank has now, and return the job's id.

    That is a new job if either has changed. If the recipe can no longer be made, the old job fails. The
    game's code runs through `caller`.
    """
    try:
        return caller.call(_submit_again, settings, job)
    except Unreachable:
        raise
    except Exception as error:
        cause = error if isinstance(error, PuzzlefarmError) else f"The game raised {error!r}."
        with bank.writing() as session:
            if (locked := lock_job(session, job.id)).state not in UNENDED:
                stop_job(session, locked, Ending(JobState.FAILED, f"Its quota cannot be kept. {cause}"))
        return job.id


def _submit_again(bank: Bank, settings: Settings, job: Job) -> int:
    with bank.reading() as session:
        stored, row = tally_of(session, job.game, job.recipe).definition, session.get_one(GameRow, job.game)
    quota = Quota(job.count, max_seeds=job.max_seeds, max_cpu=job.max_cpu, priority=job.priority, keep=True)
    game = load_game(job.game)
    maker = Maker(game, Definition(job.recipe, **stored), rules_of(game, row))
    return submit_job(bank, maker, take_sample(maker), quota, settings, refills=job.id)
