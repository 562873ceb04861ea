"""Job reports, which commands print and other programs read."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf, sqrt

from sqlmodel import col, func, or_, select

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.forecasts import Forecast
from puzzlefarm.models import Json
from puzzlefarm.rendering.numbers import cpu_time, duration, rough_range, roughly
from puzzlefarm_jobs.generation.lifecycle import UNENDED
from puzzlefarm_jobs.reports.searches import SearchReport
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import curve_matches, drop_stale_curve, forecast_of
from puzzlefarm_storage.queries.tallies import OF_ITS_RECIPE
from puzzlefarm_storage.tables import GameRow, Job, JobState, Tally

_TRIAL_SEEDS = 100
"""A search that banks nothing from this many seeds gets all the workers that it can use."""
_NARROW_SPREAD = 1.5
"""An estimate that may be out by a larger factor is shown as a range."""


@dataclass(frozen=True)
class JobReport:
    """A job with the figures that are derived from it: yield, progress, pace and forecasts."""

    job: Job
    live: int
    """How many live puzzles the job's recipe has now, whichever job banked them."""
    forecast: Forecast | None = None
    held_up: str | None = None
    """Why an active job cannot move."""
    live_in_game: int = 0
    """For a search, the live puzzles of the game's recipes, except those that were begun after it."""

    @property
    def search(self) -> SearchReport | None:
        return SearchReport(self.job, max(0, self.live_in_game - self.live)) if self.job.search else None

    @property
    def reason(self) -> str | None:
        if self.job.state == JobState.PAUSED:
            return (
                f"It is paused. Repeat its `run` command, or `puzzlefarm resume {self.job.id}` it "
                "for a standing farm."
            )
        if self.job.search and self.job.state == JobState.EXHAUSTED and self._seeds_in_budget <= 0:
            cause, _, remedy = str(self.job.reason).partition(". ")
            return f"{cause}. {self._how_far} {remedy}".rstrip()
        return self.job.reason or self.held_up

    @property
    def _how_far(self) -> str:
        job, (reached, goal) = self.job, self.progress
        if job.count is None:
            return f"It searched {reached:,} of {goal:,} seeds, and banked {self.accepted:,}."
        so_far = f"It reached {reached:,} of {goal:,} in {job.seeds:,} seeds"
        if not self.accepted:
            return f"{so_far}."
        return f"{so_far}, and at that rate the rest would take {roughly(self._seeds_to_quota)} more."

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

        Without a forecast, the estimate uses the recent share of seeds that brought a new puzzle. The
        scheduler cuts no more seeds than this, so it has a value even where no time can be promised.
        """
        job, (reached, goal) = self.job, self.progress
        if self.has_ended:
            return 0
        left = goal - reached if job.count is None else self._seeds_to_quota
        if self.forecast and self.made:
            seeds_each = job.seeds / self.made
            if job.count is not None:
                left = seeds_each * self.forecast.made_for(goal - reached)
            if (holds := self._puzzles_until_dry) < inf:
                to_dry = seeds_each * self.forecast.made_for(holds) if holds else 0
                window = job.dry_window * (seeds_each if job.search else 1)
                left = min(left, max(to_dry, window - job.seeds) + window / 2 * bool(holds))
        return max(0, min(left, self._seeds_in_budget))

    @property
    def _seeds_to_quota(self) -> float:
        job, (reached, goal) = self.job, self.progress
        if not job.search:
            return (goal - reached) / max(job.gain, 1e-4)
        if not self.accepted:
            is_trial = job.seeds < _TRIAL_SEEDS
            return (goal - reached) * 2 * (job.seeds + 1) if is_trial else job.seeds_due - job.seeds
        # Matches are too far apart for a recent share, so all count, except those up to the last replay.
        # Their seeds were judged before, and could bring nothing new.
        fresh = max(self.accepted, self.made - (job.replayed_at or 0))
        return (goal - reached) * (job.seeds / self.made) * (fresh / self.accepted)

    @property
    def _seeds_in_budget(self) -> float:
        job = self.job
        left = inf if job.max_seeds is None else job.max_seeds - job.seeds
        if job.max_cpu is not None and job.seed_seconds:
            left = min(left, (job.max_cpu - job.cpu_seconds) / job.seed_seconds)
        return max(0, left)

    @property
    def _has_no_estimate(self) -> bool:
        """Whether this is an open search for a count that has banked nothing, so only a budget limits it."""
        return bool(self.job.search) and self.job.count is not None and not (self.accepted or self.has_ended)

    @property
    def _seeds_expected(self) -> float:
        return self._seeds_in_budget if self._has_no_estimate else self.seeds_left

    @property
    def seconds_left(self) -> float | None:
        return self._seeds_expected / self.pace if self.pace and self._seeds_expected < inf else None

    @property
    def cpu_seconds_left(self) -> float | None:
        """The estimated CPU time left. None if unknown, as it is for a count before its first seed."""
        job = self.job
        is_known = job.count is None or job.seeds > 0
        return self._seeds_expected * job.seed_seconds if is_known and self._seeds_expected < inf else None

    @property
    def time_left_in_words(self) -> str | None:
        return self._left_in_words(self.seconds_left, duration)

    @property
    def cpu_left_in_words(self) -> str | None:
        return self._left_in_words(self.cpu_seconds_left, cpu_time)

    def _left_in_words(self, seconds: float | None, in_words: Callable[[float], str]) -> str | None:
        """Format an estimate. For a search with few matches so far, it is a range."""
        if seconds is None:
            return None
        if not (self.job.search and self.job.count and seconds):
            return in_words(seconds)
        if self._has_no_estimate or self._seeds_expected == self._seeds_in_budget:
            return f"at most {in_words(seconds)}"
        # Chance is in both the matches so far and those to come. This is about their 95% interval.
        reached, goal = self.progress
        spread = exp(2 * sqrt(1 / self.accepted + 1 / max(1, goal - reached)))
        low = in_words(seconds / spread)
        high = in_words(seconds * min(spread, self._seeds_in_budget / self._seeds_expected))
        return f"about {in_words(seconds)}" if spread < _NARROW_SPREAD or low == high else f"{low} to {high}"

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
        what = "search" if self.job.search else "recipe"
        return (
            f"The quota of {count:,} looks out of reach: the {what} is running dry, and is forecast to "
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
            "keep": job.keep,
            "live": self.live,
            "live_at_end": job.live_at_end,
            "holds_more": self.holds_more and list(self.holds_more),
            "priority": job.priority,
            "reason": self.reason,
            "warning": self.warning,
            "seconds_left": 0 if self.has_ended else self.seconds_left,
            "cpu_seconds_left": 0 if self.has_ended else self.cpu_seconds_left,
            "crashed_seeds": job.crashed_seeds,
            "search": self.search and self.search.to_dict(),
        }


_STOCKS = (
    select(Tally.game, Tally.live, func.min(Job.created_at))
    .outerjoin(Job, OF_ITS_RECIPE)
    .group_by(Tally.game, Tally.recipe)
)


def read_reports(bank: Bank, job_id: int | None = None, most_ended: int | None = None) -> list[JobReport]:
    """Return reports, oldest first: of one job, of all, or of the unended, kept and last `most_ended`."""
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
        query = query.where(or_(unended, col(Job.keep), col(Job.id).in_(latest)))
    with bank.reading() as session:
        rows = session.exec(query).all()
        stocks = session.exec(_STOCKS).all() if any(job.search for job, *_ in rows) else []

    def live_in_game(job: Job) -> int:
        return sum(live for game, live, since in stocks if game == job.game and (since or 0) <= job.active_at)

    return [
        JobReport(job, tally.live + job.stock, _forecast_for(job, tally, epoch), None, live_in_game(job))
        for job, tally, epoch in rows
    ]


def _forecast_for(job: Job, tally: Tally, epoch: int) -> Forecast | None:
    drop_stale_curve(tally, epoch)
    return forecast_of(tally) if job.state in UNENDED and curve_matches(tally, job.signature) else None


def read_report(bank: Bank, job_id: int) -> JobReport:
    return read_reports(bank, job_id)[0]
