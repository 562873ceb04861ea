"""`puzzlefarm doctor`: looks at each part of the farm, and says what to do about what is wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from monitoring.health import troubles
from monitoring.upkeep import read_upkeep
from publishing.wording import counted
from puzzlefarm.catalog import BrokenGame, built_in_recipes, game_names, load_game
from puzzlefarm.compiling import is_compiled
from puzzlefarm.errors import AnswerIsNo, PuzzlefarmError, Unreachable
from puzzlefarm.kit.cache import is_writable, wanted_cache_root
from puzzlefarm.models import Json
from puzzlefarm.settings import IN_MEMORY_BROKER, Settings
from storage.bank import Bank
from storage.games import rule_conflicts
from storage.schema import REVISIONS, check_pages, open_bank, revision_of, schema_differences
from storage.status import Status, read_status
from storage.worker_reports import WorkerState
from workers.broker import Sender

Part = Literal[
    "database", "schema", "broker", "scheduler", "workers", "jobs", "collections", "games", "cache"
]


@dataclass(frozen=True)
class Diagnosis:
    part: Part
    message: str
    """For a fault, its cause and its remedy."""
    exit_status: int = 0

    @property
    def ok(self) -> bool:
        return not self.exit_status

    def to_dict(self) -> Json:
        return {"part": self.part, "ok": self.ok, "message": self.message}


def _fault(part: Part, cause: PuzzlefarmError | str) -> Diagnosis:
    return Diagnosis(
        part, str(cause), (Unreachable if isinstance(cause, Unreachable) else AnswerIsNo).exit_status
    )


def examine(settings: Settings) -> Iterator[Diagnosis]:
    """It changes nothing in the bank."""
    try:
        yield from _bank(settings)
    except PuzzlefarmError as error:
        yield _fault("database", error)
    yield _broker(settings)
    yield from _games_and_cache()


def _bank(settings: Settings) -> Iterator[Diagnosis]:
    with Bank(settings.db) as unopened:
        try:
            revision = revision_of(unopened)
        except Unreachable:
            raise
        except PuzzlefarmError as error:
            yield _fault("schema", error)
            return
    if revision is None:
        yield _fault(
            "database", f"There is no bank at {unopened.name}. `run`, `submit` or `scheduler` makes one."
        )
        return
    yield Diagnosis("database", f"{unopened.name} answers.")
    if revision != REVISIONS[-1]:
        yield _fault("schema", f"The bank has the older format {revision}. `puzzlefarm status` migrates it.")
        return
    with open_bank(settings.db) as bank:
        check_pages(bank)
        if differences := schema_differences(bank):
            yield _fault(
                "schema",
                f"The tables were changed by hand: {differences[0]}. Undo that, or restore a backup.",
            )
            return
        yield Diagnosis("schema", f"Format {revision}, which is this release's.")
        status = read_status(bank)
        yield from _farm(status, standing=settings.broker != IN_MEMORY_BROKER)
        yield from (_fault(*trouble) for trouble in troubles(status, read_upkeep(bank, settings)))
        yield from (_fault("games", conflict) for conflict in rule_conflicts(bank, settings))


def _farm(status: Status, standing: bool) -> Iterator[Diagnosis]:
    if status.schedulers:
        yield Diagnosis("scheduler", f"Running on {', '.join(status.schedulers)}.")
    elif standing:
        yield _fault("scheduler", "None is running. Start one with `puzzlefarm scheduler`.")
    if working := [worker for worker in status.workers if worker.state == WorkerState.WORKING]:
        cores = counted(sum(one.row.cores for one in working), "core")
        yield Diagnosis("workers", f"{len(working)} working, with {cores}.")
    elif standing:
        yield _fault("workers", "None is working. Start one with `puzzlefarm worker`, or `release` one.")
    else:
        yield Diagnosis("workers", "None now. `puzzlefarm run` starts its own.")


def _broker(settings: Settings) -> Diagnosis:
    if settings.broker == IN_MEMORY_BROKER:
        return Diagnosis("broker", "In memory, which serves `run`. A standing farm needs --broker redis://…")
    try:
        sender = Sender(settings.broker)
        sender.check()
    except PuzzlefarmError as error:
        return _fault("broker", error)
    return Diagnosis("broker", f"{sender.name} answers.")


def _games_and_cache() -> Iterator[Diagnosis]:
    cold = []
    for name in game_names():
        try:
            game = load_game(name)
            built_in_recipes(game)
        except BrokenGame as error:
            yield _fault("games", f"{error} Mend or uninstall its package.")
        else:
            cold += [] if is_compiled(game) else [name]
    root = wanted_cache_root()
    if not is_writable(root):
        yield _fault(
            "cache", f"Cannot write to {root}. Set PUZZLEFARM_CACHE to a folder that this user owns."
        )
    elif cold:
        yield Diagnosis("cache", f"{root} is writable. `puzzlefarm compile` would ready {', '.join(cold)}.")
    else:
        yield Diagnosis("cache", f"{root} holds every game, compiled.")
