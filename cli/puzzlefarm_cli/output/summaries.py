"""Formats reports on jobs, workers, collections and re-verifications as text for people to read."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.recheck import OK
from puzzlefarm.models import Json
from puzzlefarm.rendering.numbers import duration
from puzzlefarm_cli.output.printing import table
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.status import Status
from puzzlefarm_jobs.reports.workers import WorkerReport
from puzzlefarm_jobs.reverification.report import ReverificationReport
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.queries.collections import use_in_words

if TYPE_CHECKING:
    from puzzlefarm_publishing.editing.report import EditReport
    from puzzlefarm_publishing.top_up.run import TopUp

_MAX_LISTED = 10


def collection_headline(overview: Json) -> str:
    text = "{kind} {name!r} of {game}: {puzzles:,} puzzles".format(**overview)
    text = text[0].upper() + text[1:]
    if "added" in overview:
        text += f", {overview['added']:,} of them new"
    if overview.get("first"):
        text += f", from {overview['first']} to {overview['last']}, with {overview['days_left']:,} days left"
    if through := overview["frozen_through"]:
        text += f". Frozen: {overview['frozen']:,}, through {'level ' * isinstance(through, int)}{through}"
    if overview.get("keep_ahead"):
        text += f". It is kept {counted(overview['keep_ahead'], 'day')} ahead"
    faults = {
        "quarantined": overview["quarantined"],
        "out of order": overview.get("out_of_order"),
        "with a recipe missing": overview.get("incomplete"),
    }
    return text + "." + "".join(f" {len(some):,} {fault}." for fault, some in faults.items() if some)


def collection_summary(overview: Json) -> str:
    if "chapters" not in overview:
        lines = [collection_headline(overview)]
        if overview["salted"]:
            lines.append("Its seeds are secret.")
        elif overview["skipped"]:
            lines.append(f"{overview['skipped']:,} moved on to a later seed.")
        return "\n".join(lines)
    rows = [("LEVELS", "SCORES", "CHAPTER", "RECIPES")] + [
        (
            "{}–{}".format(*one["levels"]),
            "{:.10g}–{:.10g}".format(*one["scores"]),
            one["name"] or "",
            ", ".join(one["recipes"]),
        )
        for one in overview["chapters"]
    ]
    return f"{collection_headline(overview)}\n{table(rows, '>><<', indent='  ')}"


def edit_summary(done: "EditReport", dry_run: bool) -> str:
    rows = [
        (use_in_words(one.to_dict()), ",".join(one.problems), f"{one.old.id} → {one.new.id}")
        for one in done.replaced
    ]
    lines = list(done.notes)
    if rows:
        lines += [
            f"{'Would replace' if dry_run else 'Replaced'} {len(rows):,}.",
            table(rows, "<<<", indent="  "),
        ]
    elif not lines:
        lines.append("Nothing would be replaced." if dry_run else "Nothing was replaced.")
    if done.left:
        lines.append(
            f"Puzzles of past dates that stay withdrawn: {len(done.left):,}. --past replaces them too."
        )
    return "\n".join(lines + ["This was a dry run: nothing was changed."] * dry_run)


def top_up_lines(done: "TopUp") -> list[str]:
    return [
        *(f"Re-verified {game}." for game in done.reverified),
        *(f"Added {counted(count, 'puzzle')} to {name!r}." for name, count in done.added.items()),
        *(
            f"Replaced {one.old.id} in {use_in_words(one.to_dict())}, which was {', '.join(one.problems)}."
            for one in done.replaced
        ),
        *map(job_headline, done.jobs),
        *["Another command is running workers, so any kept quotas wait for a later top-up."]
        * done.is_deferred,
    ]


def outcome_table(counts: Mapping[str, int]) -> str:
    total = sum(counts.values())
    rows = [(name, f"{count:,}", _share(count / total)) for name, count in outcomes.in_order(counts).items()]
    return table(rows, "<>>", indent="  ") if rows else ""


def _share(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def job_headline(report: JobReport) -> str:
    job = report.job
    state = (
        f"Job {job.id}, {job.game} {job.recipe}: {job.state}. The bank holds {report.live:,} of this recipe."
    )
    state += f" It keeps {job.count:,}." if job.keep else ""
    return "\n".join(filter(None, (state, report.reason, report.warning)))


def job_summary(report: JobReport) -> str:
    job, lines = report.job, [job_headline(report)]
    if report.tries:
        lines += [
            f"{job.seeds:,} seeds, {report.tries:,} tries, {job.cpu_seconds:,.1f} s of CPU.",
            *(_search_lines(report) or [_yield_line(report)]),
            "",
            outcome_table(job.outcomes),
        ]
    elif report.search:
        lines += report.search.notes
    if job.crashed_seeds:
        lines.append(f"Crashed seeds: {', '.join(map(str, job.crashed_seeds))}.")
    return "\n".join(lines)


def _yield_line(report: JobReport) -> str:
    low, high = report.yield_interval
    interval = f"95% interval {low:.2%} to {high:.2%}"
    return f"Yield {report.yield_:.2%} ({interval}), acceptance {report.acceptance:.2%}."


def _search_lines(report: JobReport) -> list[str]:
    if report.search is None:
        return []
    cpu = None if report.has_ended else report.cpu_left_in_words
    time = f"{report.time_left_in_words}, and " if report.time_left_in_words else ""
    return [report.search.headline, *([f"Left: {time}{cpu} of CPU."] if cpu else []), *report.search.notes]


def status_summary(status: Status, overviews: Sequence[Json], findings: Sequence[HealthFinding]) -> str:
    parts = [_job_table(status.jobs, findings), _worker_table(status.workers), status.capacity.in_words]
    if overviews:
        parts.append("\n".join(map(collection_headline, overviews)))
    if status.reverifications:
        parts.append("\n".join(map(reverification_headline, status.reverifications)))
    if findings:
        parts.append(table([(one.severity, one.message) for one in findings], "<<"))
    return "\n\n".join(parts)


def _job_table(reports: Sequence[JobReport], findings: Sequence[HealthFinding]) -> str:
    if not reports:
        return "No jobs yet."
    rows = [("JOB", "GAME", "RECIPE", "STATE", "PROGRESS", "ACCEPTED", "YIELD", "CPU", "LEFT")]
    for report in reports:
        job, (reached, goal) = report.job, report.progress
        progress = f"{reached:,}/{goal:,} {'kept' if job.keep else report.progress_unit}"
        yield_ = f"{report.yield_:.1%}" if report.tries else "-"
        if report.search and report.tries:
            yield_ = report.search.rarity.in_words if report.made else "no match"
        left = (report.seconds_left and report.time_left_in_words) or "-"
        figures = (f"{report.accepted:,}", yield_, duration(job.cpu_seconds), left)
        rows.append((str(job.id), job.game, job.recipe, job.state, progress, *figures))
    # A job that has a finding of its own is explained there.
    explained = {finding.subject for finding in findings if finding.part == "jobs"}
    unexplained = (one for one in reports if one.reason and f"job {one.job.id}" not in explained)
    reasons = [f"Job {one.job.id}: {one.reason}" for one in unexplained]
    searches = [f"Job {one.job.id}: {line}" for one in reports for line in _search_lines(one)]
    return "\n".join([table(rows, "><<<>>>>>"), *searches, *reasons])


def _worker_table(workers: Sequence[WorkerReport]) -> str:
    if not workers:
        return "No workers."
    rows = [("WORKER", "HOST", "CORES", "VERSION", "TRIES/S", "LAST SEEN", "STATE")]
    for worker in workers:
        row, seen = worker.row, f"{duration(worker.seconds_unseen)} ago"
        rows.append(
            (row.name, row.host, str(row.cores), row.version, f"{worker.speed:,.0f}", seen, worker.state)
        )
    return table(rows, "<<><>><")


def reverification_headline(report: ReverificationReport) -> str:
    row = report.row
    what = row.game if row.suspect is None else f"what {row.suspect} made of {row.game}"
    return f"Re-verification of {what}: {row.state}. {report.in_figures}. {report.reason or ''}".rstrip()


def reverification_summary(report: ReverificationReport) -> str:
    """Describe a re-verification and what it found.

    Every affected level and date is listed, because someone must act on each. Of the bank's affected puzzles,
    only the first few are.
    """
    rows = [
        (one.id, one.recipe, one.result, ",".join(one.problems), use_in_words(one.use))
        for one in report.slots
    ]
    listed = list(islice(report.affected, _MAX_LISTED))
    rows += [(one.id, one.recipe, one.result, one.problems or "", one.message or "") for one in listed]
    lines = [reverification_headline(report), *([table(rows, "<<<<<", indent="  ")] if rows else [])]
    named = len(listed) + sum(one.result != OK for one in report.slots)
    if more := report.row.checked - report.counts[OK] - named:
        lines.append(f"  and {more:,} more, which --json lists.")
    faulty = [one.use for one in report.slots if one.problems]
    if any(not use.get("frozen") for use in faulty):
        lines.append("`puzzlefarm repair` replaces the levels and dates that are broken or out of order.")
    if frozen := sum(bool(use.get("frozen")) for use in faulty):
        lines.append(
            f"Frozen but unsound: {counted(frozen, 'puzzle')} that players may have. "
            "Only `puzzlefarm replace` changes those."
        )
    return "\n".join(lines)
