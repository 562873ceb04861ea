"""Shows progress on standard error: as a bar on a terminal, and as log lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from puzzlefarm.rendering.numbers import duration, roughly
from puzzlefarm_cli.output.logs import log
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reverification.report import ReverificationReport
from puzzlefarm_storage.tables import JobState, ReverificationState

_LINE_SECONDS = 5


def _pace_text(report: JobReport, noun: str) -> str:
    job = report.job
    if not report.pace:
        return report.held_up or ("starting" if job.state == JobState.RUNNING else job.state)
    if report.search:
        wait, cpu = report.time_left_in_words, report.cpu_left_in_words
        ending = (
            f"{wait} {'until dry' if report.warning else 'left'}, {cpu} of CPU" if wait else "no estimate yet"
        )
        return f"{roughly(report.pace)} seeds/s" + ("" if report.has_ended else f" · {ending}")
    rate, left = report.pace * report.made / job.seeds, report.seconds_left
    ending = (
        "no end in sight" if left is None else f"{duration(left)} {'until dry' if report.warning else 'left'}"
    )
    return f"yield {report.yield_:.1%} · {rate:,.0f} {noun}s/s · {ending}"


def _search_parts(report: JobReport) -> list[str]:
    search, job = report.search, report.job
    if search is None or not job.seeds:
        return []
    matches = search.rarity.matches
    found = f"{matches:,} matched" + (f", {report.accepted:,} banked" if report.accepted < matches else "")
    extent = found if job.count is None else f"{job.seeds:,} seeds"
    nearest = search.nearest_in_words
    return [extent, str(search.rarity), *([f"nearest {nearest}"] if nearest else [])]


class _Update(NamedTuple):
    reached: int
    goal: int
    text: str
    is_last: bool
    warning: str | None = None


@contextmanager
def progress_display(noun: str, log_format: str) -> Iterator[Callable[[JobReport], None]]:
    """Yield a function that shows a job's progress. `noun` is the game's word for one puzzle."""

    def update_for(report: JobReport) -> _Update:
        reached, goal = report.progress
        unit = "seed" if report.job.count is None else noun
        stock = f", {report.job.stock:,} from stock" if report.job.stock else ""
        text = " · ".join(
            [f"{reached:,}/{goal:,} {unit}s{stock}", *_search_parts(report), _pace_text(report, noun)]
        )
        return _Update(reached, goal, text, report.has_ended, report.warning)

    with _display(log_format) as show:
        yield lambda report: show(update_for(report))


@contextmanager
def reverification_display(log_format: str) -> Iterator[Callable[[Sequence[ReverificationReport]], None]]:
    """Yield a function that shows the combined progress of some re-verifications."""

    def update_for(reports: Sequence[ReverificationReport]) -> _Update:
        due = sum(report.row.due for report in reports)
        checked = min(due, sum(report.row.checked for report in reports))
        hold_ups = [report.held_up for report in reports if report.held_up]
        queued = all(report.row.state == ReverificationState.QUEUED for report in reports)
        text = " · ".join(["queued" if queued else f"{checked:,}/{due:,} puzzles checked", *hold_ups[:1]])
        return _Update(checked, due, text, all(report.row.ended_at for report in reports))

    with _display(log_format) as show:
        yield lambda reports: show(update_for(reports))


def _display(log_format: str) -> AbstractContextManager[Callable[[_Update], None]]:
    return _bar() if sys.stderr.isatty() and log_format == "text" else _lines()


@contextmanager
def _bar() -> Iterator[Callable[[_Update], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False, table_column=Column())
    # Children are forked from this process, so Rich must not start a thread or redirect the streams.
    with Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", visible=False)
        warned = False

        def show(update: _Update) -> None:
            nonlocal warned
            if update.warning and not warned:
                bar.console.print(f"Warning: {update.warning}", markup=False, highlight=False)
                warned = True
            bar.update(
                task, completed=update.reached, total=update.goal or 1, description=update.text, visible=True
            )
            bar.refresh()

        yield show


@contextmanager
def _lines() -> Iterator[Callable[[_Update], None]]:
    due, warned = time.monotonic() + 1, False

    def show(update: _Update) -> None:
        nonlocal due, warned
        if update.warning and not warned:
            log.warning("%s", update.warning)
            warned = True
        if update.is_last or time.monotonic() > due:
            log.info("%s", update.text)
            due = time.monotonic() + _LINE_SECONDS

    yield show
