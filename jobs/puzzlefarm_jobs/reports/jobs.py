"""Job reports, which commands print and other programs read."""

from dataclasses import dataclass
from math import inf

from sqlmodel import and_, col, or_, select

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.forecasts import Forecast
from puzzlefarm.models import Json
from puzzlefarm.rendering.numbers import rough_range
from puzzlefarm_jobs.generation.lifecycle import UNENDED
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import curve_matches, drop_stale_curve, forecast_of
from puzzlefarm_storage.tables import GameRow, Job, JobState, Tally


@dataclass(frozen=True)
class JobReport:
    """A job with the figures that are derived from it: yield, progress, pace and forecasts."""

    job: Job
    live: int
    """How many live puzzles the job's recipe has now, whichever job banked them."""
    forecast: Forecast | None = None
    held_up: str | None = None
    """Why an active job cannot move."""

    @property
    def reason(self) -> str | None:
        if self.job.state == JobState.PAUSED:
            return (
                f"It is paused. Repeat its `run` command, or `puzzlefarm resume {self.job.id}` it "
                "for a standing farm."
            )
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
        """The share of tries that made a sound puzzle."""
        return outcomes.share(self.made, self.tries)

    @property
    def yield_interval(self) -> tuple[float, float]:
        return outcomes.wilson_interval(self.made, self.tries)

    @property
    def acceptance(self) -> float:
        """The share of tries that banked a puzzle."""
        return outcomes.share(self.accepted, self.tries)

    @property
    def has_ended(self) -> bool:
        return self.job.state not in UNENDED

    @property
    def progress(self) -> tuple[int, int]:
        """The amount done and the goal: in live puzzles if the job has a count, and otherwise in seeds."""
        job = self.job
        if job.count is None:
            return job.seeds, job.seeds_due
        if not self.has_ended:
            reached = self.live
        elif job.live_at_end is not None:
            reached = job.live_at_end
        else:
            # Format 0003 did not store `live_at_end`.
            reached = job.count if job.state == JobState.DONE else self.accepted
        return min(reached, job.count), job.count

    @property
    def progress_unit(self) -> str:
        job = self.job
        if job.count is None:
            return "seeds"
        if not self.has_ended:
            return "live"
        return "banked" if job.live_at_end is None and job.state != JobState.DONE else "live at end"

    @property
    def pace(self) -> float:
        """The recent number of seeds per second, or 0 if that is not known."""
        job, moving = self.job, self.job.state == JobState.RUNNING and not self.held_up
        return outcomes.share(job.recent_seeds, job.recent_seconds) if moving or self.has_ended else 0.0

    @property
    def seeds_left(self) -> float:
        """The estimated seeds until the job meets its quota, spends a budget or runs dry.

        Without a forecast, the estimate uses the recent share of seeds that brought a new puzzle.
        """
        job, (reached, goal) = self.job, self.progress
        if self.has_ended:
            return 0
        # A search's matches are too far apart for a recent share, so it goes by all of its seeds.
        gain = (self.accepted + 0.5) / (job.seeds + 1) if job.search else max(job.gain, 1e-4)
        left = goal - reached if job.count is None else (goal - reached) / gain
        if self.forecast and self.made:
            seeds_each = job.seeds / self.made
            if job.count is not None:
                left = seeds_each * self.forecast.made_for(goal - reached)
            if (holds := self._puzzles_until_dry) < inf:
                to_dry = seeds_each * self.forecast.made_for(holds) if holds else 0
                window = job.dry_window * (seeds_each if job.search else 1)
                left = min(left, max(to_dry, window - job.seeds) + window / 2 * bool(holds))
        if job.max_seeds is not None:
            left = min(left, job.max_seeds - job.seeds)
        if job.max_cpu is not None and job.seed_seconds:
            left = min(left, (job.max_cpu - job.cpu_seconds) / job.seed_seconds)
        return max(0, left)

    @property
    def seconds_left(self) -> float | None:
        return self.seeds_left / self.pace if self.pace and self.seeds_left < inf else None

    @property
    def cpu_seconds_left(self) -> float | None:
        """The estimated CPU time left. None if unknown, as it is for a count before its first seed."""
        job = self.job
        is_known = job.count is None or job.seeds > 0
        return self.seeds_left * job.seed_seconds if is_known and self.seeds_left < inf else None

    @property
    def _puzzles_until_dry(self) -> float:
        return self.forecast.holds(self.job.dry_floor / self.job.dry_window) if self.forecast else inf

    @property
    def holds_more(self) -> tuple[int, int] | None:
        """The fewest and the most puzzles that the recipe is forecast to add before it runs dry."""
        if self.forecast is None or self._puzzles_until_dry == inf:
            return None
        least, most = self.forecast.holds_between(self.job.dry_floor / self.job.dry_window)
        return round(least), round(most)

    @property
    def warning(self) -> str | None:
        """A warning if the quota looks out of reach."""
        count, more = self.job.count, self.holds_more
        if self.has_ended or count is None or more is None or self.live + more[1] >= count:
            return None
        return (
            f"The quota of {count:,} looks out of reach: the recipe is running dry, and is forecast to "
            f"hold {rough_range(self.live + more[0], self.live + more[1])} in all."
        )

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
            "live_at_end": job.live_at_end,
            "holds_more": self.holds_more and list(self.holds_more),
            "priority": job.priority,
            "reason": self.reason,
            "warning": self.warning,
            "seconds_left": 0 if self.has_ended else self.seconds_left,
            "crashed_seeds": job.crashed_seeds,
        }


OF_ITS_RECIPE = and_(Tally.game == Job.game, Tally.recipe == Job.recipe)


def read_reports(bank: Bank, job_id: int | None = None, most_ended: int | None = None) -> list[JobReport]:
    """Return reports, oldest first: of one job, of all, or of the unended and the last `most_ended`."""
    query = (
        select(Job, Tally, GameRow.epoch)
        .join(Tally, OF_ITS_RECIPE)
        .join(GameRow, col(GameRow.name) == Job.game)
        .order_by(col(Job.id))
    )
    if job_id is not None:
        query = query.where(Job.id == job_id)
    if most_ended is not None:
        unended = col(Job.state).in_(UNENDED)
        latest = select(Job.id).where(~unended).order_by(col(Job.active_at).desc()).limit(most_ended)
        query = query.where(or_(unended, col(Job.id).in_(latest)))
    with bank.reading() as session:
        rows = session.exec(query).all()
    return [
        JobReport(job, tally.live + job.stock, _forecast_for(job, tally, epoch)) for job, tally, epoch in rows
    ]


def _forecast_for(job: Job, tally: Tally, epoch: int) -> Forecast | None:
    drop_stale_curve(tally, epoch)
    return forecast_of(tally) if job.state in UNENDED and curve_matches(tally, job.signature) else None


def read_report(bank: Bank, job_id: int) -> JobReport:
    return read_reports(bank, job_id)[0]
