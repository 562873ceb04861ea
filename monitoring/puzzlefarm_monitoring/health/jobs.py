"""Health findings about jobs and the recipes that they run."""

from collections.abc import Iterator, Sequence

from puzzlefarm.engine import outcomes
from puzzlefarm.rendering.numbers import percent, roughly
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.searches import is_search
from puzzlefarm_jobs.reports.status import Status
from puzzlefarm_storage.tables import JobState, Tally

RECENT_SECONDS = 86_400
"""How long a finding about a past event stays on the list."""

_YIELD_SECONDS = 1800
# With fewer puzzles than these, chance alone could halve a yield.
_LEAST_MADE_BEFORE, _LEAST_EXPECTED = 100, 50
# A search may stay near those counts for weeks, so it needs more before a drop is significant.
_SEARCH_FACTOR = 4

_FAULTS = {outcomes.FAILED_CHECK: "failed-checks", outcomes.CRASHED: "seeds-crashed"}


def job_findings(status: Status) -> Iterator[HealthFinding]:
    """Yield findings about jobs that are open or ended within the last day, and about unmet kept quotas."""
    for report in status.jobs:
        job = report.job
        is_unmet = job.keep and report.live < (job.count or 0)
        if report.has_ended and not is_unmet and status.processes.time - job.active_at > RECENT_SECONDS:
            continue
        hold_up = status.hold_ups.get(job.id)
        if hold_up and hold_up.part == "jobs":
            yield _job_finding(report, hold_up.kind, hold_up.cause, hold_up.remedy)
        elif hold_up:
            yield hold_up
        if job.state == JobState.PAUSED:
            remedy = f"Repeat its command, `puzzlefarm resume {job.id}`, or `puzzlefarm cancel {job.id}`."
            yield _job_finding(report, "job-paused", "It is paused.", remedy)
        is_open = is_unmet or not _was_resubmitted(report, status.jobs)
        if job.state in (JobState.EXHAUSTED, JobState.FAILED) and is_open:
            ending = HealthFinding.from_message(f"job-{job.state}", report.reason)
            remedy = ending.remedy or "Submit another job if you need more."
            yield _job_finding(report, ending.kind, f"It ended {job.state}. {ending.cause}", remedy)
        if not report.has_ended and (dryness := _dryness_warning(report)):
            yield _job_finding(report, "running-dry", dryness, _dryness_remedy(report))
        for outcome, kind in _FAULTS.items():
            if job.outcomes.get(outcome):
                cause = f"Some of its tries ended as {outcome}, which is a fault in the game."
                remedy = "The workers' logs name the seeds, and `puzzlefarm generate` repeats one."
                yield _job_finding(report, kind, cause, remedy)


def _dryness_warning(report: JobReport) -> str | None:
    more = report.holds_more
    is_nearly_dry = report.job.state in ACTIVE and more is not None and more[1] < report.live / 10
    what = "search" if report.search else "recipe"
    return report.warning or (f"The {what} is running out of new puzzles." if is_nearly_dry else None)


def _dryness_remedy(report: JobReport) -> str:
    if report.search is None:
        return "Ask for fewer, or widen the recipe with --set."
    own_bank = ", search in a bank of its own with --db" if report.search.common_stock else ""
    return f"Ask for fewer{own_bank}, or loosen the filter."


def _job_finding(report: JobReport, kind: str, cause: str, remedy: str) -> HealthFinding:
    job = report.job
    cause = f"Job {job.id}, {job.game} {job.recipe}: {cause}"
    return HealthFinding(kind, cause, remedy, f"job {job.id}", {"game": job.game, "recipe": job.recipe})


def _was_resubmitted(report: JobReport, reports: Sequence[JobReport]) -> bool:
    """Return whether the recipe has been submitted again since this job ended."""
    job = report.job
    return any(
        (other.job.game, other.job.recipe) == (job.game, job.recipe) and other.job.created_at > job.active_at
        for other in reports
    )


def yield_findings(tallies: Sequence[Tally], time: float) -> Iterator[HealthFinding]:
    """Report each recipe whose yield in the last half hour is under half of its earlier yield."""
    for tally in tallies:
        earlier = [point for point in tally.timeline if point[0] <= time - _YIELD_SECONDS]
        factor = _SEARCH_FACTOR if is_search(tally) else 1
        if not earlier or earlier[-1][2] < factor * _LEAST_MADE_BEFORE:
            continue
        (tries_before, made_before), (tries, made) = earlier[-1][1:3], tally.timeline[-1][1:3]
        usual = made_before / tries_before
        expected = usual * (tries - tries_before)
        if expected >= factor * _LEAST_EXPECTED and made - made_before < expected / 2:
            name = f"{tally.game} {tally.recipe}"
            rate = f"1 match in {roughly(1 / usual)} tries" if is_search(tally) else percent(usual)
            yield HealthFinding(
                "yield-low",
                f"In the last half hour {name} has yielded less than half of its usual {rate}.",
                "Suspect a new release or rule setting. The page shows which rejection grew.",
                name,
                {"game": tally.game, "recipe": tally.recipe},
            )
