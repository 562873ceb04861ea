"""The bank's tables. A change here needs a migration in `migrations/versions`.

Times are seconds since 1970 by the database's clock. Spans of seeds are `first` to `last`, both
included, since one past the highest seed does not fit in 64 bits.
"""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Double, Index, Integer, LargeBinary, MetaData, Text, text
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from puzzlefarm.models import Json

# SQLite numbers rows by itself only in a column that is declared INTEGER, which has 64 bits there.
_SERIAL = BigInteger().with_variant(Integer(), "sqlite")
_NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def _column(type_: Any, default: Any = ..., **options: Any) -> Any:
    if callable(default):
        return Field(default_factory=default, sa_type=type_, **options)
    return Field(default=default, sa_type=type_, **options)


def _serial() -> Any:
    return _column(_SERIAL, None, primary_key=True)


class BankModel(SQLModel, registry=registry(metadata=MetaData())):
    """Keeps these tables apart from those of a program that uses SQLModel too."""


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    CANCELLED = "cancelled"
    EXHAUSTED = "exhausted"
    FAILED = "failed"


class RangeState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    LEASED = "leased"
    STAGED = "staged"


class RangeKind(StrEnum):
    GENERATE = "generate"
    AUDIT = "audit"
    CHECK = "check"
    SETTLE = "settle"


class ReverificationState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    HELD = "held"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Order(StrEnum):
    """What an operator has told a worker. It outlasts the worker's process."""

    DRAIN = "drain"
    BLOCK = "block"


class PuzzleState(StrEnum):
    LIVE = "live"
    QUARANTINED = "quarantined"


class CollectionKind(StrEnum):
    LADDER = "ladder"
    CALENDAR = "calendar"


class GameRow(BankModel, table=True):
    """Locked first by every transaction that changes the game's puzzles or jobs."""

    __tablename__ = "games"

    name: str = _column(Text, primary_key=True)
    rules: Json = _column(JSON)
    epoch: int = _column(BigInteger, 0)
    """Rises when the live puzzles change in any way but admission, so that indexes are built again."""
    range_counts: list[int] = _column(JSON, list)
    """Admitted ranges in each bucket of `tallies.DURATION_BOUNDS`."""
    range_seconds: float = _column(Double, 0.0)
    audits: dict[str, int] = _column(JSON, dict)
    """Finished audits, by result."""
    sources: list[str] = _column(JSON, list)
    """The source hashes of the game that the bank has seen."""
    checked_under: dict[str, int] = _column(JSON, dict)
    """How many of its puzzles have each rules fingerprint."""
    results: dict[str, int] = _column(JSON, dict)
    """What all its re-verifications have found."""
    reverified_at: float | None = _column(Double, None)
    verified_to: int = _column(BigInteger, 0)
    verified_under: str = _column(Text, "")
    """The mark: its puzzles up to that number were last checked under this rules fingerprint."""


class Tally(BankModel, table=True):
    """One recipe's running totals, so that nothing has to count rows."""

    __tablename__ = "tallies"

    game: str = _column(Text, primary_key=True, foreign_key="games.name")
    recipe: str = _column(Text, primary_key=True)
    definition: Json = _column(JSON, dict)
    """As the last `submit`, `run` or `reverify` had it. Empty if its puzzles were only imported."""
    live: int = _column(BigInteger, 0)
    quarantined: int = _column(BigInteger, 0)
    outcomes: dict[str, int] = _column(JSON, dict)
    cpu_seconds: float = _column(Double, 0.0)
    recent: list[list[int]] = _column(JSON, list)
    """[tries, made, accepted] of the last full window of tries, and of the one that is filling."""
    curve: list[list[int]] = _column(JSON, list)
    """[made, accepted] each time that the number made has grown by a tenth, and as they are now."""
    curve_basis: str | None = _column(Text, None)
    """Names the output and the live set that `curve` describes. When either changes, it starts afresh."""
    timeline: list[list[float]] = _column(JSON, list)
    """[time, tries, made] as running totals, sparser the older they are."""
    scores: dict[str, int] = _column(JSON, dict)
    """Live puzzles by score, to three significant figures."""


class Job(BankModel, table=True):
    __tablename__ = "jobs"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    game: str = _column(Text, foreign_key="games.name")
    recipe: str = _column(Text)
    base: str | None = _column(Text, None)
    changes: Json = _column(JSON, dict)
    rules: Json = _column(JSON)
    signature: str = _column(Text)

    count: int | None = _column(BigInteger, None)
    first: int = _column(BigInteger)
    last: int = _column(BigInteger)
    priority: int = _column(BigInteger, 0)
    max_seeds: int | None = _column(BigInteger, None)
    max_cpu: float | None = _column(Double, None)
    dry_window: int = _column(BigInteger, 0)
    dry_floor: int = _column(BigInteger, 0)
    barren_tries: int = _column(BigInteger, 0)

    state: str = _column(Text, JobState.QUEUED, index=True)
    reason: str | None = _column(Text, None)
    seeds: int = _column(BigInteger, 0)
    seeds_due: int = _column(BigInteger, 0)
    """What `seeds` will be when no seed from `first` to `last` is left."""
    outcomes: dict[str, int] = _column(JSON, dict)
    cpu_seconds: float = _column(Double, 0.0)
    last_gains: list[int] = _column(JSON, list)
    """What `seeds` was at each of the last `dry_floor` accepted or replayed puzzles."""
    replayed_at: int | None = _column(BigInteger, None)
    """What `seeds` was when a seed last made again the puzzle that it had banked."""
    crashed_seeds: list[int] = _column(JSON, list)
    crash_streak: int = _column(BigInteger, 0)
    live_at_end: int | None = _column(BigInteger, None)
    """Its recipe's live puzzles when it ended. None before that, and if it ended in format 0003 or older."""

    seed_seconds: float = _column(Double, 0.0)
    """The recent CPU time of a seed, by which ranges are sized."""
    gain: float = _column(Double, 1.0)
    """The recent share of seeds that brought a new puzzle."""
    recent_seeds: float = _column(Double, 0.0)
    recent_seconds: float = _column(Double, 0.0)
    """With `recent_seeds`, its pace on the clock. Both fade with time."""
    created_at: float = _column(Double)
    active_at: float = _column(Double)
    """When it last started, ended or had seeds admitted."""


class DoneSeeds(BankModel, table=True):
    """Seeds that have been counted. Spans of one signature never overlap or touch."""

    __tablename__ = "done_seeds"

    signature: str = _column(Text, primary_key=True)
    first: int = _column(BigInteger, primary_key=True)
    last: int = _column(BigInteger)


class Range(BankModel, table=True):
    """A piece of work with its lease. The row goes when its results are taken in."""

    __tablename__ = "ranges"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    kind: str = _column(Text, RangeKind.GENERATE)
    owner: int = _column(BigInteger)
    """The id of its job, or of its re-verification, whose spans are of puzzle numbers and not of seeds."""
    first: int = _column(BigInteger)
    last: int = _column(BigInteger)
    state: str = _column(Text, RangeState.WAITING)
    worker: str | None = _column(Text, None)
    lease: int | None = _column(BigInteger, None)
    """New with every claim. Whoever holds an older one can change nothing."""
    deadline: float = _column(Double, 0.0)
    strikes: int = _column(BigInteger, 0)
    """How often it has failed in a way that splitting it cannot narrow down."""
    staged: bytes | None = _column(LargeBinary, None)
    """Its results. For a settling, the slots that it has died on."""
    author: str | None = _column(Text, None)
    """For an audit, the worker that made these seeds first. `expected` is a hash of what it made."""
    expected: str | None = _column(Text, None)


class _RecordRow(BankModel):
    """A record, with what admission and re-verification know of it."""

    id: str = _column(Text, index=True)
    game: str = _column(Text)
    recipe: str = _column(Text)
    seed: int | None = _column(BigInteger, None)
    share: str | None = _column(Text, None)
    # JSON as text, so that it comes back byte for byte, and a damaged row can still be read.
    puzzle: str = _column(Text)
    solution: str = _column(Text)
    grade: str = _column(Text)
    extras: str | None = _column(Text, None)
    score: float = _column(Double)
    duplicate_key: str = _column(Text)
    traits: str | None = _column(Text, None)
    problems: str | None = _column(Text, None)
    """Why it is quarantined, joined by commas."""
    evidence: str | None = _column(Text, None)
    fingerprint: str = _column(Text)
    """The rules fingerprint under which it was checked. For a banked puzzle, see `fingerprints`."""
    job: int | None = _column(BigInteger, None)
    worker: str | None = _column(Text, None)


class Puzzle(_RecordRow, table=True):
    __tablename__ = "puzzles"
    __table_args__ = (
        Index(
            "ux_puzzles_live_duplicate_key",
            "duplicate_key",
            unique=True,
            sqlite_where=text("state = 'live'"),
            postgresql_where=text("state = 'live'"),
        ),
        # Recipe first, or else SQLite pages through a whole game by one of these, sorting it for each page.
        Index("ix_puzzles_by_age", "recipe", "game", "state", "number"),
        Index("ix_puzzles_by_score", "recipe", "game", "state", "score", "number"),
        _NEVER_REUSE_IDS,
    )

    number: int = _serial()
    """The order of admission."""
    state: str = _column(Text, PuzzleState.LIVE)


class WorkerRow(BankModel, table=True):
    __tablename__ = "workers"

    name: str = _column(Text, primary_key=True)
    queue: str = _column(Text)
    """New with every start, so that it also tells this process from an earlier one of its name."""
    host: str = _column(Text)
    pid: int = _column(BigInteger)
    cores: int = _column(BigInteger)
    version: str = _column(Text)
    local: bool = False
    """Started by a command for its own work alone, not a part of the standing farm."""
    job: int | None = _column(BigInteger, None)
    """The job of the `run` that started it."""
    order: str | None = _column(Text, None)
    leaving: bool = False
    """It has had SIGTERM, and is finishing the ranges in hand."""
    speed: float = _column(Double, 0.0)
    """Recent tries a second."""
    seen_at: float = _column(Double, 0.0)
    deadline: float = _column(Double, 0.0)
    """It is gone unless it is heard from by then."""
    broker: str = _column(Text, "")
    """The URL on which it listens, without the password."""
    silent_seconds: float = _column(Double, 0.0)
    """How long it had received no message when it was last seen."""
    fault: Json | None = _column(JSON, None)
    """The `kind`, `cause` and `remedy` of a `ServiceFault` that it has met lately."""


class Proof(BankModel, table=True):
    """Whether a worker's code reproduces a signature."""

    __tablename__ = "proofs"

    worker: str = _column(Text, primary_key=True)
    signature: str = _column(Text, primary_key=True)
    matches: bool
    cause: str | None = _column(Text, None)


class SchedulerRow(BankModel, table=True):
    """Only tells people that a scheduler runs. Scheduling does not depend on it."""

    __tablename__ = "schedulers"

    host: str = _column(Text, primary_key=True)
    deadline: float = _column(Double)
    broker: str = _column(Text, "")
    """The URL to which it sends, without the password."""
    sending_since: float | None = _column(Double, None)
    """Since when it has pinged the workers without a break. None while it cannot."""
    fault: Json | None = _column(JSON, None)
    """As a worker's."""


class Disagreement(BankModel, table=True):
    """Two workers made different things of the same seeds."""

    __tablename__ = "disagreements"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    job: int = _column(BigInteger, foreign_key="jobs.id")
    first: int = _column(BigInteger)
    last: int = _column(BigInteger)
    author: str = _column(Text)
    auditor: str = _column(Text)
    found_at: float = _column(Double)
    is_open: bool = Field(default=True, index=True)
    """Until an operator blocks or releases one of the two."""


class Reverification(BankModel, table=True):
    """One game's puzzles being checked again."""

    __tablename__ = "reverifications"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    game: str = _column(Text, foreign_key="games.name")
    fingerprint: str | None = _column(Text, None)
    """Only workers that have it take part. None until a scheduler pins it to its own."""
    everything: bool = False
    suspect: str | None = _column(Text, None)
    """A blocked worker, if it is only that one's puzzles that are checked."""
    hold_back_share: float | None = _column(Double, None)
    """Set while it is unattended."""

    state: str = _column(Text, ReverificationState.QUEUED, index=True)
    reason: str | None = _column(Text, None)
    last: int = _column(BigInteger, 0)
    cut_to: int = _column(BigInteger, 0)
    """Puzzle numbers up to `last` are covered, and those up to `cut_to` have been put in ranges."""
    due: int = _column(BigInteger, 0)
    checked: int = _column(BigInteger, 0)
    is_sifted: bool = False
    results: dict[str, int] = _column(JSON, dict)
    warnings: list[str] = _column(JSON, list)
    slots: list[Json] | None = _column(JSON, None)
    """The levels and dates that were not simply ok, each a `slot_reviews.SlotResult`."""
    created_at: float = _column(Double)
    ended_at: float | None = _column(Double, None)


class RecheckRow(BankModel, table=True):
    """A `puzzlefarm.engine.recheck.Recheck`. There is none for a puzzle that was found all as stored."""

    __tablename__ = "rechecks"

    reverification: int = _column(BigInteger, primary_key=True)
    number: int = _column(BigInteger, primary_key=True, index=True)
    id: str = _column(Text)
    recipe: str = _column(Text)
    old_problems: str | None = _column(Text, None)
    old_grade: str = _column(Text)
    result: str = _column(Text)
    problems: str | None = _column(Text, None)
    message: str | None = _column(Text, None)
    rival: str | None = _column(Text, None)
    grade: str | None = _column(Text, None)
    score: float | None = _column(Double, None)
    duplicate_key: str | None = _column(Text, None)
    traits: str | None = _column(Text, None)
    applied_at: float | None = _column(Double, None)


class Night(BankModel, table=True):
    """A date whose re-verification has been started."""

    __tablename__ = "nights"

    date: str = _column(Text, primary_key=True)


class Collection(BankModel, table=True):
    """A ladder or a calendar. It changes only under its game's lock."""

    __tablename__ = "collections"

    name: str = _column(Text, primary_key=True)
    game: str = _column(Text, foreign_key="games.name")
    kind: str = _column(Text)
    plan: Json = _column(JSON, dict)
    """What it was last built from. Empty if it was only adopted."""
    definitions: Json = _column(JSON, dict)
    """Of the plan's recipes, so that a repair needs no settings file."""
    revision: int = _column(BigInteger, 0)
    """Rises with every change, so that a command can tell that another has come between."""
    version: int = _column(BigInteger, 0)
    digest: str | None = _column(Text, None)
    """Of what was last packed, under `version`."""
    is_dropped: bool = False


class Slot(_RecordRow, table=True):
    """A level, or one of a date's puzzles, with a record of its own."""

    __tablename__ = "slots"
    __table_args__ = (Index("ix_slots_by_collection", "collection", "retired_at"), _NEVER_REUSE_IDS)

    number: int = _serial()
    collection: str = _column(Text, foreign_key="collections.name")
    date: str | None = _column(Text, None)
    place: int = _column(BigInteger)
    """The level, or which of the date's puzzles it is. From 1."""
    chapter: str | None = _column(Text, None)
    skip: int | None = _column(BigInteger, None)
    retired_at: float | None = _column(Double, None)
    """When it was replaced. Its record can still be shown."""


class Veto(BankModel, table=True):
    """A puzzle that no collection may hold, nor any duplicate of it."""

    __tablename__ = "vetoes"

    id: str = _column(Text, primary_key=True)
    game: str = _column(Text, foreign_key="games.name")
    duplicate_key: str = _column(Text)
    created_at: float = _column(Double)
