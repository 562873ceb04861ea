"""The operator's commands: control jobs and workers, check the farm's health, back up and restore."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from puzzlefarm.errors import AnswerIsNo, unknown
from puzzlefarm_cli.options import AsJson, Broker, Db, bank_of, settings_from
from puzzlefarm_cli.output.printing import print_json, table

if TYPE_CHECKING:
    from puzzlefarm_storage.backups import Counts
    from puzzlefarm_storage.bank import Bank

JobId = Annotated[int, Argument(metavar="JOB", help="A job's number, as `puzzlefarm status` lists it.")]
WorkerName = Annotated[
    str, Argument(metavar="WORKER", help="A worker's name, as `puzzlefarm status` lists it.")
]


def pause(job: JobId, as_json: AsJson = False, db: Db = None) -> None:
    """Take a job off the workers until it is resumed.

    \b
    Example:
      puzzlefarm pause 3
    """
    _set_job_state(job, "paused", as_json, db)


def resume(job: JobId, as_json: AsJson = False, db: Db = None) -> None:
    """Queue a paused job again, for the standing farm.

    \b
    Example:
      puzzlefarm resume 3
    """
    _set_job_state(job, "queued", as_json, db)


def cancel(job: JobId, as_json: AsJson = False, db: Db = None) -> None:
    """End a job, and stop keeping its quota. What it has banked stays.

    \b
    Example:
      puzzlefarm cancel 3
    """
    _set_job_state(job, "cancelled", as_json, db)


def _set_job_state(job: int, state: str, as_json: bool, db: str | None) -> None:
    from puzzlefarm_cli.output.summaries import job_headline
    from puzzlefarm_jobs.generation.lifecycle import set_job_state
    from puzzlefarm_jobs.reports.status import read_status
    from puzzlefarm_storage.tables import JobState

    with bank_of(settings_from(db=db)) as bank:
        set_job_state(bank, job, JobState(state))
        (report,) = read_status(bank, job).jobs
    print_json(report.to_dict()) if as_json else print(job_headline(report))


def drain(worker: WorkerName, as_json: AsJson = False, db: Db = None) -> None:
    """Let a worker finish its ranges, and send it no more.

    \b
    Example:
      puzzlefarm drain rack-7
    """
    from puzzlefarm_jobs.worker_orders import drain_worker

    _give_order(drain_worker, worker, "gets no more work until it is released", as_json, db)


def block(worker: WorkerName, as_json: AsJson = False, db: Db = None) -> None:
    """Stop trusting a worker, and have all it made checked again.

    \b
    Example:
      puzzlefarm block rack-7
    """
    from puzzlefarm_jobs.worker_orders import block_worker

    outcome = "is blocked. The scheduler, or `puzzlefarm reverify`, checks again all that it made"
    _give_order(block_worker, worker, outcome, as_json, db)


def release(worker: WorkerName, as_json: AsJson = False, db: Db = None) -> None:
    """Lift a drain or a block, and dismiss the worker's alerts.

    \b
    Example:
      puzzlefarm release rack-7
    """
    from puzzlefarm_jobs.worker_orders import release_worker

    _give_order(release_worker, worker, "may work again", as_json, db)


def _give_order(
    give: Callable[["Bank", str], None], name: str, outcome: str, as_json: bool, db: str | None
) -> None:
    from puzzlefarm_jobs.reports.workers import read_workers

    with bank_of(settings_from(db=db)) as bank:
        give(bank, name)
        (worker,) = (one for one in read_workers(bank) if one.row.name == name)
    print_json(worker.to_dict()) if as_json else print(f"{name} {outcome}.")


def doctor(as_json: AsJson = False, db: Db = None, broker: Broker = None) -> None:
    """Say what is wrong with the farm or this machine, and what to do.

    Exits 3 if the database or the broker cannot be reached, and 1 for any other fault.

    \b
    Example:
      puzzlefarm doctor --broker redis://127.0.0.1:6379/0
    """
    from puzzlefarm_monitoring.doctor import examine

    found = examine(settings_from(db=db, broker=broker))
    if as_json:
        checks = [one.to_dict() for one in found]
        findings = [one.finding.to_dict() for one in found if one.finding]
        print_json({"ok": all(one.ok for one in found), "checks": checks, "findings": findings})
    else:
        labels = ("FAULT" if not one.ok else "note" if one.finding else "ok" for one in found)
        print(
            table([(label, one.part, one.message) for label, one in zip(labels, found, strict=True)], "<<<")
        )
    raise Exit(max(one.exit_status for one in found))


def alive(role: Annotated[str, Argument(metavar="ROLE", help="scheduler or worker.")], db: Db = None) -> None:
    """A health check: exit 0 if this host's process is heard from.

    \b
    Example:
      puzzlefarm alive worker
    """
    import socket

    from puzzlefarm_jobs.worker_registry import scheduler_hosts, worker_hosts

    hosts_of = {"scheduler": scheduler_hosts, "worker": worker_hosts}
    if role not in hosts_of:
        raise unknown("role", role, hosts_of)
    with bank_of(settings_from(db=db)) as bank:
        if socket.gethostname() not in hosts_of[role](bank):
            raise AnswerIsNo(f"No {role} on this host has been heard from lately. See its log.")


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="The file to write.")],
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Copy the whole bank into one file, while the farm works on.

    \b
    Example:
      puzzlefarm backup monday.bank
    """
    from puzzlefarm_storage.backups import back_up

    with bank_of(settings_from(db=db)) as bank:
        _print_copied(back_up(bank, file, force), str(file), as_json)


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A backup, or an SQLite bank.")],
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Fill an empty database from a backup.

    \b
    Example:
      puzzlefarm restore monday.bank --db postgresql://farm@127.0.0.1/farm
    """
    from puzzlefarm_storage import backups

    name, counts = backups.restore(file, settings_from(db=db).db)
    _print_copied(counts, name, as_json)


def _print_copied(counts: "Counts", target: str, as_json: bool) -> None:
    if as_json:
        print_json({"rows": counts})
    else:
        figures = (
            f"{table.capitalize()}: {counts[table]:,}." for table in ("puzzles", "jobs", "collections")
        )
        print(f"Copied to {target}.", *figures)
