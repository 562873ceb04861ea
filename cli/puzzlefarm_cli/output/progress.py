"""Work under way, on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from puzzlefarm.rendering.numbers import duration
from puzzlefarm_cli.output.logs import log
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reverification.report import ReverificationReport
from puzzlefarm_storage.tables import JobState, ReverificationState

_LINE_SECONDS = 5


def _outlook(report: JobReport, noun: str) -> str:
    job = report.job
    if not report.pace:
        return report.held_up or ("starting" if job.state == JobState.RUNNING else job.state)
    rate, left = report.pace * report.made / job.seeds, report.seconds_left
    ending = (
        "no end in sight" if left is None else f"{duration(left)} {'until dry' if report.warning else 'left'}"
    )
    return f"yield {report.yield_:.1%} · {rate:,.0f} {noun}s/s · {ending}"


class _Step(NamedTuple):
    reached: int
    goal: int
    words: str
    is_last: bool
    warning: str | None = None


@contextmanager
def progress_display(noun: str, log_format: str) -> Iterator[Callable[[JobReport], None]]:
    def step_of(report: JobReport) -> _Step:
        reached, goal = report.progress
        unit = "seed" if report.job.count is None else noun
        return _Step(
            reached,
            goal,
            f"{reached:,}/{goal:,} {unit}s · {_outlook(report, noun)}",
            report.has_ended,
            report.warning,
        )

    with _display(log_format) as show:
        yield lambda report: show(step_of(report))


@contextmanager
def reverification_display(log_format: str) -> Iterator[Callable[[Sequence[ReverificationReport]], None]]:
    def step_of(reports: Sequence[ReverificationReport]) -> _Step:
        due = sum(report.row.due for report in reports)
        checked = min(due, sum(report.row.checked for report in reports))
        hold_ups = [report.held_up for report in reports if report.held_up]
        queued = all(report.row.state == ReverificationState.QUEUED for report in reports)
        words = " · ".join(["queued" if queued else f"{checked:,}/{due:,} puzzles checked", *hold_ups[:1]])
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
        warned = False

        def show(step: _Step) -> None:
            nonlocal warned
            if step.warning and not warned:
                bar.console.print(f"Warning: {step.warning}", markup=False, highlight=False)
                warned = True
            bar.update(
                task, completed=step.reached, total=step.goal or 1, description=step.words, visible=True
            )
            bar.refresh()

        yield show


@contextmanager
def _lines() -> Iterator[Callable[[_Step], None]]:
    due, warned = time.monotonic() + 1, False

    def show(step: _Step) -> None:
        nonlocal due, warned
        if step.warning and not warned:
            log.warning("%s", step.warning)
            warned = True
        if step.is_last or time.monotonic() > due:
            log.info("%s", step.words)
            due = time.monotonic() + _LINE_SECONDS

    yield show
