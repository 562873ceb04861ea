"""The commands that run the farm."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm_cli import interrupts
from puzzlefarm_cli.options import (
    AsJson,
    Broker,
    Changes,
    Db,
    Game,
    Host,
    Recipe,
    Seeds,
    Where,
    Workers,
    settings_from,
)
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json

if TYPE_CHECKING:
    from puzzlefarm_jobs.reports.jobs import JobReport
    from puzzlefarm_storage.bank import Bank

_MAX_INT64 = (1 << 63) - 1

Count = Annotated[
    int | None,
    Option(metavar="N", min=1, max=_MAX_INT64, help="Until the bank holds N live puzzles of the recipe."),
]
MaxSeeds = Annotated[int | None, Option(metavar="N", min=1, max=_MAX_INT64, help="Give up after N seeds.")]
MaxCpu = Annotated[float | None, Option(metavar="SECONDS", help="Give up after this much CPU time.")]


def run(
    game: Game,
    recipe: Recipe,
    count: Count = None,
    seeds: Seeds = None,
    changes: Changes = None,
    where: Where = None,
    max_seeds: MaxSeeds = None,
    max_cpu: MaxCpu = None,
    workers: Workers = None,
    port: Annotated[int | None, Option(metavar="P", help="Meanwhile, serve as `monitor` does.")] = None,
    host: Host = None,
    as_json: AsJson = False,
    db: Db = None,
    broker: Broker = None,
) -> None:
    """Run the whole farm on this machine, until one job ends.

    Repeat the command to continue a job that was cut short. Exits 1 if the quota cannot be met.

    \b
    Example:
      puzzlefarm run seiche six-fish --count 1000
      puzzlefarm run seiche six-fish --seeds 0:50000 --set width=9 --port 9400
      puzzlefarm run sudoku hard --where hardest=swordfish --count 100
    """
    from puzzlefarm.conditions import filtered_name
    from puzzlefarm.recipes import parse_assignments
    from puzzlefarm_cli.output.progress import progress_display
    from puzzlefarm_scheduler.local_run import exclusive_use, run_job
    from puzzlefarm_scheduler.submit import Submission, quota_of
    from puzzlefarm_workers.transport.broker import Sender

    settings = settings_from(db=db, broker=broker, workers=workers, port=port, host=host)
    quota = quota_of(count, seeds, max_seeds, max_cpu)
    submission = Submission(
        settings, game, filtered_name(recipe, where), parse_assignments(changes or []), quota
    )
    sender = Sender(settings.broker)
    sender.check()
    with ExitStack() as stack:
        if port is not None:
            from puzzlefarm_monitoring.server import listen, serving_a_run

            listener = stack.enter_context(listen(settings.host, settings.port))
        bank = stack.enter_context(submission.open_bank())
        if port is not None:
            stack.enter_context(serving_a_run(bank, settings, listener))
        stack.enter_context(exclusive_use(bank))
        job = submission.submit(bank)
        try:
            with progress_display(submission.noun, settings.log_format) as show:
                report = run_job(bank, settings, sender, job, show)
        except KeyboardInterrupt:
            log.info("Interrupted. All that was banked is kept; repeat the command to go on.")
            raise
        _print_report(bank, report, as_json)


def submit(
    game: Game,
    recipe: Recipe,
    count: Count = None,
    seeds: Seeds = None,
    changes: Changes = None,
    where: Where = None,
    max_seeds: MaxSeeds = None,
    max_cpu: MaxCpu = None,
    priority: Annotated[
        int | None, Option(metavar="N", min=-1000, max=1000, help="Higher goes first.  [default: 0]")
    ] = None,
    keep: Annotated[
        bool, Option("--keep", help="Refill --count after a quarantine, until the job is cancelled.")
    ] = False,
    wait: Annotated[bool, Option("--wait", help="Follow the job until it ends.")] = False,
    as_json: AsJson = False,
    db: Db = None,
    broker: Annotated[str | None, Option(metavar="URL", help="Not needed: jobs go through the bank.")] = None,
) -> None:
    """Queue a job for a standing farm.

    Repeat the command to continue a job, or to change its priority or budgets.

    \b
    Example:
      puzzlefarm submit seiche six-fish --count 5000 --priority 1 --wait
    """
    from puzzlefarm.conditions import filtered_name
    from puzzlefarm.recipes import parse_assignments
    from puzzlefarm_cli.output.progress import progress_display
    from puzzlefarm_jobs.reports.status import read_status
    from puzzlefarm_scheduler.submit import Submission, quota_of, wait_for_job

    settings = settings_from(db=db, broker=broker)
    quota = quota_of(count, seeds, max_seeds, max_cpu, priority, keep)
    submission = Submission(
        settings, game, filtered_name(recipe, where), parse_assignments(changes or []), quota
    )
    with submission.open_bank() as bank:
        job = submission.submit(bank)
        if wait:
            with progress_display(submission.noun, settings.log_format) as show:
                report = wait_for_job(bank, job, show)
        else:
            (report,) = read_status(bank, job).jobs
            if keep and report.held_up:
                log.info("Without a standing farm, `puzzlefarm top-up` or `serve` runs a kept job.")
        _print_report(bank, report, as_json)


def scheduler(db: Db = None, broker: Broker = None) -> None:
    """Send the jobs of a standing farm to its workers.

    It also tops up what the bank keeps. A second scheduler is harmless, and carries on if the first dies.

    \b
    Example:
      puzzlefarm scheduler --db postgresql://farm@db/farm --broker redis://db:6379/0
    """
    stop = interrupts.stop_on_terminate()
    from puzzlefarm_cli.top_ups import TopUps
    from puzzlefarm_scheduler.service import run_scheduler

    settings = settings_from(service=True, db=db, broker=broker)
    with TopUps(settings) as top_ups:
        run_scheduler(settings, stop, top_ups.poll)


def worker(
    workers: Workers = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Its name.  [default: the host's]")
    ] = None,
    db: Db = None,
    broker: Broker = None,
) -> None:
    """Join this machine to a standing farm.

    On SIGTERM it finishes the ranges in hand and leaves.

    \b
    Example:
      puzzlefarm worker --db postgresql://farm@db/farm --broker redis://db:6379/0
    """
    stop = interrupts.stop_on_terminate()
    from puzzlefarm_workers.service import run_worker

    run_worker(settings_from(service=True, db=db, broker=broker, workers=workers), name, stop)


def _print_report(bank: "Bank", report: "JobReport", as_json: bool) -> None:
    """Print a job's report, and exit with 1 unless the job is queued, running or done."""
    from puzzlefarm.rendering.outputs import record_as_text
    from puzzlefarm_cli.output.summaries import job_summary
    from puzzlefarm_storage.queries.puzzles import newest_record
    from puzzlefarm_storage.tables import JobState

    if as_json:
        print_json(report.to_dict())
        if report.reason:
            log.info("%s", report.reason)
    else:
        print(job_summary(report))
        if report.has_ended and (record := newest_record(bank, report.job.game, report.job.recipe)):
            print(f"\n{record_as_text(record)}")
    if report.job.state not in (JobState.QUEUED, JobState.RUNNING, JobState.DONE):
        raise Exit(AnswerIsNo.exit_status)


def monitor(
    port: Annotated[int | None, Option(metavar="P", help="The port to listen on.  [default: 9400]")] = None,
    host: Host = None,
    db: Db = None,
) -> None:
    """Serve the dashboard, /metrics and /healthz.

    \b
    Example:
      puzzlefarm monitor --port 9400
    """
    stop = interrupts.stop_on_terminate()
    from puzzlefarm_monitoring.server import bank_opener, listen, make_site, serve_in_background

    settings = settings_from(service=True, db=db, port=port, host=host)
    site = make_site(bank_opener(settings.db), settings)
    with listen(settings.host, settings.port) as listener:
        serve_in_background(site, listener)
        stop.wait()
