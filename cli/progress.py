"""Work under way, on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from cli.logs import log
from cli.summaries import duration
from storage.reports import Report
from storage.reverification_reports import ReverificationReport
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


class _Step(NamedTuple):
    reached: int
    goal: int
    words: str
    is_last: bool


@contextmanager
def progress_display(noun: str, log_format: str) -> Iterator[Callable[[Report], None]]:
    pace = _Pace(noun)

    def step_of(report: Report) -> _Step:
        reached, goal = report.progress
        unit = "seed" if report.job.count is None else noun
        return _Step(
            reached, goal, f"{reached:,}/{goal:,} {unit}s · {pace.describe(report)}", report.has_ended
        )

    with _display(log_format) as show:
        yield lambda report: show(step_of(report))


@contextmanager
def reverification_display(log_format: str) -> Iterator[Callable[[Sequence[ReverificationReport]], None]]:
    def step_of(reports: Sequence[ReverificationReport]) -> _Step:
        due = sum(report.row.due for report in reports)
        checked = min(due, sum(report.row.checked for report in reports))
        hold_ups = [report.held_up for report in reports if report.held_up]
        words = " · ".join([f"{checked:,}/{due:,} puzzles checked", *hold_ups[:1]])
        return _Step(checked, due, words, all(report.row.ended_at for report in reports))

    with _display(log_format) as show:
        yield lambda reports: show(step_of(reports))


def _display(log_format: str) -> AbstractContextManager[Callable[[_Step], None]]:
    return _bar() if sys.stderr.isatty() and log_format == "text" else _lines()


@contextmanager
def _bar() -> Iterator[Callable[[_Step], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False, table_column=Column())
    # No thread and no stand-in for the streams, since children are forked from this process.
    with Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", visible=False)
        yield lambda step: bar.update(
            task,
            completed=step.reached,
            total=step.goal or 1,
            description=step.words,
            visible=True,
            refresh=True,
        )


@contextmanager
def _lines() -> Iterator[Callable[[_Step], None]]:
    due = time.monotonic() + 1

    def show(step: _Step) -> None:
        nonlocal due
        if step.is_last or time.monotonic() > due:
            log.info("%s", step.words)
            due = time.monotonic() + _LINE_SECONDS

    yield show
