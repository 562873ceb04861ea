"""A running job on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cli.logs import log
from cli.summaries import duration
from storage.reports import Report
from storage.tables import JobState

_PACE_SECONDS = 10
_LINE_SECONDS = 5


class _Pace:
    """Rates over the last few seconds, so that a job that is continued does not count its past."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._samples: deque[tuple[float, int, int]] = deque()

    def describe(self, report: Report) -> str:
        now, job = time.monotonic(), report.job
        if report.held_up or job.state in (JobState.QUEUED, JobState.PAUSED):
            self._samples.clear()
            return report.held_up or job.state
        if not self._samples or self._samples[-1][1] != job.seeds:
            self._samples.append((now, job.seeds, report.made))
        while len(self._samples) > 2 and now - self._samples[1][0] > _PACE_SECONDS:
            self._samples.popleft()
        (start, seeds, made), (end, _, _) = self._samples[0], self._samples[-1]
        if seeds == job.seeds:
            return "starting"
        left = 0 if report.has_ended else report.seeds_left * (end - start) / (job.seeds - seeds)
        rate = (report.made - made) / (end - start)
        return f"yield {report.yield_:.1%} · {rate:,.0f} {self._noun}s/s · {duration(left)} left"


def _reached(report: Report, noun: str) -> str:
    reached, goal = report.progress
    return f"{reached:,}/{goal:,} {'seed' if report.job.count is None else noun}s"


@contextmanager
def progress_display(noun: str, log_format: str) -> Iterator[Callable[[Report], None]]:
    with (_bar if sys.stderr.isatty() and log_format == "text" else _lines)(noun) as show:
        yield show


@contextmanager
def _bar(noun: str) -> Iterator[Callable[[Report], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    pace = _Pace(noun)
    columns = BarColumn(bar_width=20), TextColumn("{task.description}", markup=False)
    # No thread and no stand-in for the streams, since children are forked from this process.
    quiet = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
    with Progress(*columns, console=Console(stderr=True), **quiet) as bar:  # type: ignore[arg-type]
        task = bar.add_task("", visible=False)

        def show(report: Report) -> None:
            reached, goal = report.progress
            words = f"{_reached(report, noun)} · {pace.describe(report)}"
            bar.update(task, completed=reached, total=goal, description=words, visible=True, refresh=True)

        yield show


@contextmanager
def _lines(noun: str) -> Iterator[Callable[[Report], None]]:
    pace, due = _Pace(noun), time.monotonic() + 1

    def show(report: Report) -> None:
        nonlocal due
        words = pace.describe(report)
        if report.has_ended or (time.monotonic() > due and words != "starting"):
            log.info("Job %d: %s · %s", report.job.id, _reached(report, noun), words)
            due = time.monotonic() + _LINE_SECONDS

    yield show
