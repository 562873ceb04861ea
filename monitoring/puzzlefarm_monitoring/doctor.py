"""The `doctor` command: the farm's health findings, plus checks of this machine's own setup."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzlefarm.catalog import BrokenGame, built_in_recipes, game_names, load_game
from puzzlefarm.engine.compiling import damaged_kernels, is_compiled
from puzzlefarm.errors import AnswerIsNo, PuzzlefarmError, Unreachable
from puzzlefarm.kit.cache import is_writable, wanted_cache_root
from puzzlefarm.models import Json
from puzzlefarm.settings import IN_MEMORY_BROKER, Settings
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.status import Status
from puzzlefarm_jobs.reports.workers import WorkerState
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.games import rule_conflicts
from puzzlefarm_storage.schema import REVISIONS, check_pages, open_bank, revision_of, schema_differences
from puzzlefarm_workers.transport.broker import Sender


@dataclass(frozen=True)
class Diagnosis:
    """One line of the report. It either says that a part works, or carries a finding."""

    part: str
    message: str
    finding: HealthFinding | None = None
    exit_status: int = 0

    @property
    def ok(self) -> bool:
        return not self.exit_status

    def to_dict(self) -> Json:
        return {"part": self.part, "ok": self.ok, "message": self.message}


def _diagnose(finding: HealthFinding, exit_status: int = AnswerIsNo.exit_status) -> Diagnosis:
    return Diagnosis(finding.part, finding.message, finding, 0 if finding.severity == "info" else exit_status)


def _diagnose_error(kind: str, error: PuzzlefarmError) -> Diagnosis:
    if isinstance(error, ServiceFault):
        return _diagnose(HealthFinding(error.kind, error.cause, error.remedy), error.exit_status)
    status = (Unreachable if isinstance(error, Unreachable) else AnswerIsNo).exit_status
    return _diagnose(HealthFinding.from_message(kind, error), status)


def examine(settings: Settings) -> list[Diagnosis]:
    """Run every check, without changing the bank. A part with a fault is not also listed as working."""
    lines: list[Diagnosis] = []
    try:
        lines.extend(_check_bank(settings))
    except PuzzlefarmError as error:
        lines.append(_diagnose_error("database-unusable", error))
    lines += [_check_broker(settings), *_check_games_and_cache()]
    faulty = {one.part for one in lines if not one.ok}
    return [one for one in lines if one.finding or one.part not in faulty]


def _check_bank(settings: Settings) -> Iterator[Diagnosis]:
    """Check the database, its schema and then the farm, stopping if the bank cannot be used."""
    with Bank(settings.db) as unopened:
        try:
            revision = revision_of(unopened)
        except Unreachable:
            raise
        except PuzzlefarmError as error:
            yield _diagnose_error("schema-differs", error)
            return
    if revision is None:
        remedy = "`run`, `submit` or `scheduler` makes one."
        yield _diagnose(HealthFinding("database-unusable", f"There is no bank at {unopened.name}.", remedy))
        return
    yield Diagnosis("database", f"{unopened.name} answers.")
    if revision != REVISIONS[-1]:
        cause = f"The bank has the older format {revision}."
        yield _diagnose(HealthFinding("schema-differs", cause, "`puzzlefarm status` migrates it."))
        return
    with open_bank(settings.db) as bank:
        check_pages(bank)
        if differences := schema_differences(bank):
            cause = f"The tables were changed by hand: {differences[0]}."
            yield _diagnose(HealthFinding("schema-differs", cause, "Undo that, or restore a backup."))
            return
        yield Diagnosis("schema", f"Format {revision}, which is this release's.")
        health = read_health(bank, settings)
        yield from _check_processes(health.status)
        yield from map(_diagnose, health.findings)
        yield from (_diagnose_error("rules-differ", conflict) for conflict in rule_conflicts(bank, settings))


def _check_processes(status: Status) -> Iterator[Diagnosis]:
    if status.schedulers:
        yield Diagnosis("scheduler", f"Running on {', '.join(status.schedulers)}.")
    if working := [worker for worker in status.workers if worker.state == WorkerState.WORKING]:
        cores = counted(sum(one.row.cores for one in working), "core")
        yield Diagnosis("workers", f"{len(working)} working, with {cores}.")
    elif not status.schedulers:
        yield Diagnosis("workers", "None now. `puzzlefarm run` starts its own.")


def _check_broker(settings: Settings) -> Diagnosis:
    if settings.broker == IN_MEMORY_BROKER:
        return Diagnosis("broker", "In memory, which serves `run`. A standing farm needs --broker redis://…")
    try:
        sender = Sender(settings.broker)
        sender.check()
    except PuzzlefarmError as error:
        return _diagnose_error("broker-unreachable", error)
    return Diagnosis("broker", f"{sender.name} takes messages.")


def _check_games_and_cache() -> Iterator[Diagnosis]:
    uncompiled = []
    for name in game_names():
        try:
            game = load_game(name)
            built_in_recipes(game)
        except BrokenGame as error:
            yield _diagnose(HealthFinding("game-broken", str(error), "Mend or uninstall its package.", name))
        else:
            uncompiled += [] if is_compiled(game) else [name]
            if damaged := damaged_kernels(game):
                cause = f"{damaged[0].parent} has {counted(len(damaged), 'damaged kernel')} of {name}."
                yield _diagnose(HealthFinding("cache-damaged", cause, "Run `puzzlefarm compile`.", name))
    root = wanted_cache_root()
    if not is_writable(root):
        remedy = "Set PUZZLEFARM_CACHE to a folder that this user owns."
        yield _diagnose(HealthFinding("cache-unwritable", f"Cannot write to {root}.", remedy))
    elif uncompiled:
        names = ", ".join(uncompiled)
        yield Diagnosis("cache", f"{root} is writable. `puzzlefarm compile` would ready {names}.")
    else:
        yield Diagnosis("cache", f"{root} holds every game, compiled.")
