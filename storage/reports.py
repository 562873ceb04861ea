"""A job's report, in the shape that commands print and other programs read."""

from dataclasses import dataclass

from sqlmodel import and_, col, select

from puzzlefarm import outcomes
from puzzlefarm.models import Json
from storage.bank import Bank
from storage.tables import Job, JobState, Tally


@dataclass(frozen=True)
class Report:
    job: Job
    live: int
    """The live puzzles of its recipe, whichever job banked them."""
    held_up: str | None = None
    """Why an active job cannot move."""

    @property
    def reason(self) -> str | None:
        return self.job.reason or self.held_up

    @property
    def tries(self) -> int:
        return sum(self.job.outcomes.values())

    @property
    def made(self) -> int:
        return outcomes.made(self.job.outcomes)

    @property
    def accepted(self) -> int:
        return self.job.outcomes.get(outcomes.ACCEPTED, 0)

    @property
    def yield_(self) -> float:
        return outcomes.share(self.made, self.tries)

    @property
    def yield_interval(self) -> tuple[float, float]:
        return outcomes.wilson_interval(self.made, self.tries)

    @property
    def acceptance(self) -> float:
        return outcomes.share(self.accepted, self.tries)

    @property
    def has_ended(self) -> bool:
        return self.job.state not in (JobState.QUEUED, JobState.RUNNING, JobState.PAUSED)

    @property
    def progress(self) -> tuple[int, int]:
        """How far it is, and its goal: in live puzzles for a count, else in seeds."""
        job = self.job
        return (job.seeds, job.seeds_due) if job.count is None else (min(self.live, job.count), job.count)

    @property
    def seeds_left(self) -> float:
        """An estimate for a count, from the recent share of seeds that brought a new puzzle."""
        reached, goal = self.progress
        job = self.job
        left = goal - reached if job.count is None else (goal - reached) / max(job.gain, 1e-4)
        return left if job.max_seeds is None else min(left, job.max_seeds - job.seeds)

    def to_dict(self) -> Json:
        job = self.job
        return {
            "job": job.id,
            "game": job.game,
            "recipe": job.recipe,
            "state": job.state,
            "seeds": job.seeds,
            "tries": self.tries,
            "outcomes": outcomes.in_order(job.outcomes),
            "yield": self.yield_,
            "yield_interval": list(self.yield_interval),
            "acceptance": self.acceptance,
            "cpu_seconds": round(job.cpu_seconds, 6),
            "quota": {"seeds": [job.first, job.last + 1]} if job.count is None else {"count": job.count},
            "live": self.live,
            "priority": job.priority,
            "reason": self.reason,
            "crashed_seeds": job.crashed_seeds,
        }


WITH_LIVE_COUNT = (
    select(Job, Tally.live)
    .join(Tally, and_(Tally.game == Job.game, Tally.recipe == Job.recipe))
    .order_by(col(Job.id))
)


def read_reports(bank: Bank, job_id: int | None = None) -> list[Report]:
    query = WITH_LIVE_COUNT if job_id is None else WITH_LIVE_COUNT.where(Job.id == job_id)
    with bank.reading() as session:
        return [Report(job, live) for job, live in session.exec(query)]


def read_report(bank: Bank, job_id: int) -> Report:
    return read_reports(bank, job_id)[0]
