"""Submits, starts, pauses and ends jobs. Every change holds the lock of the job's game."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import update
from sqlmodel import Session, col, select

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.signatures import Sample
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.recipes import Definition
from puzzlefarm.seeds import SEED_LIMIT
from puzzlefarm.settings import Settings, parse_rules
from puzzlefarm_jobs.generation.matching_stock import count_other_stock
from puzzlefarm_jobs.generation.stop_rules import Ending, JobProgress
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import drop_curve, drop_stale_curve
from puzzlefarm_storage.queries.done_seeds import undone
from puzzlefarm_storage.queries.games import enrol_game, lock_game
from puzzlefarm_storage.queries.puzzles import puzzles
from puzzlefarm_storage.queries.ranges import clear_ranges, drop_ranges, has_lease, ranges_of
from puzzlefarm_storage.queries.reverifications import end_reverification, under_way_in
from puzzlefarm_storage.queries.tallies import recount, tally_of
from puzzlefarm_storage.queries.watermark import UNCHECKED
from puzzlefarm_storage.sql import now
from puzzlefarm_storage.tables import GameRow, Job, JobState, ReverificationState

log = logging.getLogger(__name__)

ACTIVE = (JobState.QUEUED, JobState.RUNNING)
UNENDED = (*ACTIVE, JobState.PAUSED)


@dataclass(frozen=True)
class Quota:
    """A job's goal, its budgets and its priority."""

    count: int | None = None
    seeds: range = range(SEED_LIMIT)
    max_seeds: int | None = None
    max_cpu: float | None = None
    priority: int | None = None
    """None keeps the priority of an earlier submission."""
    keep: bool = False
    """Whether `count` becomes the recipe's kept quota, in place of any other."""


def submit_job(
    bank: Bank, maker: Maker, sample: Sample, quota: Quota, settings: Settings, refills: int | None = None
) -> int:
    """Queue a job and return its id. An earlier job with the same signature, rules and goal goes on.

    `refills` is the id of the kept job that this repeats. If someone has meanwhile cancelled, replaced or
    restarted that job, nothing is queued and its id is returned.
    """
    # This may read many puzzles, so it comes before the game's lock.
    stock = count_other_stock(bank, maker) if maker.filter else 0
    with bank.writing() as session:
        game = enrol_game(session, maker.game, maker.rules)
        if refills and not ((kept := session.get_one(Job, refills)).keep and kept.state not in UNENDED):
            return refills
        if define_recipe(session, game, maker.definition):
            log.warning(
                "The recipe %s has changed. Run `puzzlefarm reverify` to check its banked puzzles.",
                maker.definition.name,
            )
        signature = sample.signature
        job = _earlier_job(session, maker, signature, quota) or _new_job(session, maker, signature, quota)
        job.max_seeds, job.max_cpu = quota.max_seeds, quota.max_cpu
        job.dry_window, job.dry_floor = settings.dry_window, settings.dry_floor
        if job.search and job.dry_floor:
            # The share is the same, but a whole window of rare matches could take weeks to find.
            job.dry_window, job.dry_floor = max(1, job.dry_window // job.dry_floor), 1
        job.barren_tries, job.stock = settings.barren_tries, stock
        job.seed_seconds = job.seed_seconds or sample.seed_seconds
        job.seed_wall_seconds = job.seed_wall_seconds or sample.seed_wall_seconds
        if quota.priority is not None:
            job.priority = quota.priority
        job.crash_streak, job.live_at_end = 0, None
        session.flush()
        if quota.keep:
            of_its_recipe = update(Job).where(col(Job.game) == job.game, col(Job.recipe) == job.recipe)
            session.exec(of_its_recipe.values(keep=col(Job.id) == job.id))
        if job.state != JobState.RUNNING:
            job.state, job.reason, job.active_at = JobState.QUEUED, None, now(session)
        _renew_curve(session, game, job)
        end_if_over(session, job)
        return job.id


def _renew_curve(session: Session, game: GameRow, job: Job) -> None:
    """Drop the recipe's curve if it is for another signature, unless a running job still adds to it."""
    tally = tally_of(session, job.game, job.recipe)
    of_other_signatures = select(Job.state).where(
        Job.game == job.game, Job.recipe == job.recipe, Job.signature != job.signature
    )
    states = session.exec(of_other_signatures.distinct()).all()
    if states and tally.curve_basis is None:
        # Format 0003 did not record a curve's signature, so this curve may mix several.
        drop_curve(tally)
    elif JobState.RUNNING not in states:
        drop_stale_curve(tally, game.epoch, job.signature)


def define_recipe(session: Session, game: GameRow, definition: Definition) -> bool:
    """Store a recipe's definition. Return True if that replaces a different one.

    In that case the recipe's jobs and the game's running re-verification are cancelled, and the recipe's
    puzzles become due for a check.
    """
    tally = tally_of(session, game.name, definition.name)
    old, tally.definition = tally.definition, definition.to_dict()
    if not old or old == tally.definition:
        return False
    drop_curve(tally)
    for job in unended_jobs(session, game.name):
        if job.recipe == definition.name:
            stop_job(session, job, Ending(JobState.CANCELLED, "Its recipe was defined anew."))
    for one in under_way_in(session, game.name):
        # Its watermark would cover puzzles that it checked against the old definition.
        if one.state == ReverificationState.RUNNING and one.suspect is None:
            reason = f"The recipe {definition.name} was defined anew. Run `puzzlefarm reverify` again."
            end_reverification(session, one, ReverificationState.CANCELLED, reason)
    its_puzzles = update(puzzles).where(puzzles.c.game == game.name, puzzles.c.recipe == definition.name)
    session.connection().execute(its_puzzles.values(fingerprint=UNCHECKED))
    recount(session, game)
    return True


def unended_jobs(session: Session, game: str) -> Sequence[Job]:
    return session.exec(select(Job).where(Job.game == game, col(Job.state).in_(UNENDED))).all()


def _earlier_job(session: Session, maker: Maker, signature: str, quota: Quota) -> Job | None:
    same = select(Job).where(
        Job.signature == signature,
        Job.count == quota.count,
        Job.first == quota.seeds[0],
        Job.last == quota.seeds[-1],
    )
    jobs = session.exec(same)
    return next((job for job in jobs if parse_rules(maker.game, job.rules) == maker.rules), None)


def _new_job(session: Session, maker: Maker, signature: str, quota: Quota) -> Job:
    time = now(session)
    job = Job(
        game=maker.game.about.name,
        recipe=maker.definition.name,
        base=maker.definition.base,
        changes=maker.definition.changes,
        search={"where": maker.definition.where, "parent": maker.definition.parent} if maker.filter else None,
        rules=maker.rules.to_dict(),
        signature=signature,
        count=quota.count,
        first=quota.seeds[0],
        last=quota.seeds[-1],
        created_at=time,
        active_at=time,
    )
    session.add(job)
    return job


def end_if_over(session: Session, job: Job) -> None:
    """Recompute the job's remaining seeds, and stop it if a stop rule applies.

    Other jobs and imports may have done some of its work since it last ran.
    """
    left = sum(gap.stop - gap.start for gap in undone(session, job.signature, job.first, job.last))
    job.seeds_due = min(job.seeds + left, SEED_LIMIT - 1)
    if ending := JobProgress(job, tally_of(session, job.game, job.recipe).live).ending():
        stop_job(session, job, ending)


def stop_job(session: Session, job: Job, ending: Ending, live: int | None = None) -> None:
    """Put a job in the state that `ending` gives, and drop its ranges. Unadmitted seeds stay undone.

    `live` is the recipe's number of live puzzles. Pass it if the tally does not include the latest ones yet.
    """
    job.state, job.reason = ending.state, ending.reason
    if job.state not in UNENDED:
        job.live_at_end = tally_of(session, job.game, job.recipe).live + job.stock if live is None else live
    job.active_at = now(session)
    drop_ranges(session, ranges_of(job.id))


def lock_job(session: Session, job_id: int) -> Job:
    """Lock the job's game, and return the job as it is now. Raise `BadInput` if there is no such job."""
    game = session.exec(select(Job.game).where(Job.id == job_id)).first() if 0 < job_id < SEED_LIMIT else None
    if game is None:
        raise BadInput(f"There is no job {job_id}. `puzzlefarm status` lists them.")
    lock_game(session, game)
    return session.get_one(Job, job_id, populate_existing=True)


def start_job(session: Session, job_id: int, patience: float) -> bool:
    """Start a queued job if it may run now, and return whether it started.

    A recipe's jobs run one at a time. The running job goes back to the queue if it has a lower priority, or
    if it has no leased range and has not moved for `patience` seconds.
    """
    job, time = lock_job(session, job_id), now(session)
    running = select(Job).where(Job.game == job.game, Job.recipe == job.recipe, Job.state == JobState.RUNNING)
    holders = session.exec(running).all()
    if job.state != JobState.QUEUED:
        return False
    rivals = (holder for holder in holders if holder.priority >= job.priority)
    if any(time - holder.active_at < patience or has_lease(session, holder.id) for holder in rivals):
        return False
    for holder in holders:
        stop_job(session, holder, Ending(JobState.QUEUED))
    clear_ranges(session, job.id)
    job.state, job.active_at = JobState.RUNNING, time
    job.recent_seeds = job.recent_seconds = 0
    end_if_over(session, job)
    return True


def stop_if_active(bank: Bank, job_id: int, ending: Ending) -> None:
    """Stop a job if it is queued or running."""
    with bank.writing() as session:
        job = lock_job(session, job_id)
        if job.state in ACTIVE:
            stop_job(session, job, ending)


def set_job_state(bank: Bank, job_id: int, state: JobState) -> None:
    """Pause, resume or cancel a job for an operator. Repeating a request is not an error.

    Cancelling a kept job also ends its keeping, even if the job is done.
    """
    with bank.writing() as session:
        job = lock_job(session, job_id)
        if state == JobState.CANCELLED and job.keep:
            job.keep = False
            if job.state not in UNENDED:
                return
        if job.state == state or (state == JobState.QUEUED and job.state in ACTIVE):
            return
        if job.state not in UNENDED:
            raise AnswerIsNo(f"Job {job.id} is {job.state} already. Submit it again to go on with it.")
        stop_job(session, job, Ending(state))


def read_job(bank: Bank, job_id: int) -> Job | None:
    with bank.reading() as session:
        return session.get(Job, job_id)


def pinned_maker(job: Job) -> Maker:
    """Build a maker from the job's own recipe and rule settings, and this process's code."""
    game = load_game(job.game)
    definition = Definition(job.recipe, job.base, job.changes, **job.search or {})
    return Maker(game, definition, parse_rules(game, job.rules))
