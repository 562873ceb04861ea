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
    """The base of our tables. Its own registry keeps them apart from a host program's SQLModel tables."""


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
    """A game's rule settings and totals. A transaction locks it before changing its puzzles or jobs."""

    __tablename__ = "games"

    name: str = _column(Text, primary_key=True)
    rules: Json = _column(JSON)
    epoch: int = _column(BigInteger, 0)
    """Rises when the live set changes other than by admission, so that lookalike indexes are rebuilt."""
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
    """The results of all its re-verifications, added up."""
    reverified_at: float | None = _column(Double, None)
    verified_to: int = _column(BigInteger, 0)
    verified_under: str = _column(Text, "")
    """The watermark: puzzles up to the number `verified_to` were last checked under this fingerprint."""


class Tally(BankModel, table=True):
    """One recipe's running totals, so that nothing has to count rows."""

    __tablename__ = "tallies"

    game: str = _column(Text, primary_key=True, foreign_key="games.name")
    recipe: str = _column(Text, primary_key=True)
    definition: Json = _column(JSON, dict)
    """The recipe as the last `submit`, `run` or `reverify` defined it. Empty if it has only imports."""
    live: int = _column(BigInteger, 0)
    quarantined: int = _column(BigInteger, 0)
    outcomes: dict[str, int] = _column(JSON, dict)
    cpu_seconds: float = _column(Double, 0.0)
    recent: list[list[int]] = _column(JSON, list)
    """[tries, made, accepted] of the last full window of tries, and of the one that is filling."""
    curve: list[list[int]] = _column(JSON, list)
    """[made, accepted] each time that the number made has grown by a tenth, and as they are now."""
    curve_basis: str | None = _column(Text, None)
    """The signature and epoch that `curve` describes, as JSON. If either changes, the curve restarts."""
    timeline: list[list[float]] = _column(JSON, list)
    """Running totals of [time, tries, made, seconds at work]. Older points are sparser."""
    scores: dict[str, int] = _column(JSON, dict)
    """Live puzzles by score, to three significant figures."""


class Job(BankModel, table=True):
    """A request to generate puzzles of one recipe, with its limits and its progress."""

    __tablename__ = "jobs"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    game: str = _column(Text, foreign_key="games.name")
    recipe: str = _column(Text)
    base: str | None = _column(Text, None)
    changes: Json = _column(JSON, dict)
    search: Json | None = _column(JSON, None)
    """For a filtered recipe, the `where` and the `parent` of its definition."""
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
    keep: bool = False
    """Whether it is submitted again when its recipe has fewer live puzzles than `count`."""

    state: str = _column(Text, JobState.QUEUED, index=True)
    reason: str | None = _column(Text, None)
    seeds: int = _column(BigInteger, 0)
    seeds_due: int = _column(BigInteger, 0)
    """What `seeds` will be when no seed from `first` to `last` is left."""
    outcomes: dict[str, int] = _column(JSON, dict)
    cpu_seconds: float = _column(Double, 0.0)
    wall_seconds: float = _column(Double, 0.0)
    """The time by the clock that worker processes spent on its seeds. Format 0003 did not count it."""
    admission_seconds: float = _column(Double, 0.0)
    """How long its admissions held the game's lock."""
    admitter_seconds: float = _column(Double, 0.0)
    """How long its admissions took in all, with the reading and preparing that come before the lock."""
    last_gains: list[int] = _column(JSON, list)
    """Its position at each of the last `dry_floor` accepted or replayed puzzles.

    A position is a number of seeds or, in a search, of matches.
    """
    replayed_at: int | None = _column(BigInteger, None)
    """Its position when a seed last remade a puzzle that it had banked before."""
    nearest: list[Any] | None = _column(JSON, None)
    """In a search, the `Miss` that came closest to matching."""
    stock: int = _column(BigInteger, 0)
    """In a search, the matching live puzzles that other recipes held when it was last submitted."""
    crashed_seeds: list[int] = _column(JSON, list)
    crash_streak: int = _column(BigInteger, 0)
    live_at_end: int | None = _column(BigInteger, None)
    """Its recipe's live puzzles when it ended. None before that, and if it ended in format 0003 or older."""

    seed_seconds: float = _column(Double, 0.0)
    """The recent CPU time of a seed."""
    seed_wall_seconds: float = _column(Double, 0.0)
    """The recent time of a seed by the clock, by which ranges are sized."""
    gain: float = _column(Double, 1.0)
    """The recent share of seeds that brought a new puzzle."""
    recent_seeds: float = _column(Double, 0.0)
    recent_seconds: float = _column(Double, 0.0)
    """`recent_seeds` divided by this is the job's pace in wall time. Both decay over time."""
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
    """A unit of work, with its lease. The row is deleted when its results are admitted or recorded."""

    __tablename__ = "ranges"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    kind: str = _column(Text, RangeKind.GENERATE)
    owner: int = _column(BigInteger)
    """The id of its job or re-verification. For the latter, `first` and `last` are puzzle numbers."""
    first: int = _column(BigInteger)
    last: int = _column(BigInteger)
    state: str = _column(Text, RangeState.WAITING)
    worker: str | None = _column(Text, None)
    lease: int | None = _column(BigInteger, None)
    """A token that is new with every claim. The holder of an older one can change nothing."""
    deadline: float = _column(Double, 0.0)
    time_limit: float = _column(Double, 0.0)
    """The seconds after which its worker hands in what it has done, and returns the rest."""
    strikes: int = _column(BigInteger, 0)
    """How often it has failed in a way that splitting it cannot narrow down."""
    staged: bytes | None = _column(LargeBinary, None)
    """Its packed results. A finalize range keeps here the slots on which it has crashed."""
    author: str | None = _column(Text, None)
    """For an audit, the worker that generated these seeds first. `expected` is the hash of its results."""
    expected: str | None = _column(Text, None)


class _RecordRow(BankModel):
    """The columns that puzzles and slots share: a record, and what is known from checking it."""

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
    """The rules fingerprint under which it was checked. For a banked puzzle, see `queries.watermark`."""
    job: int | None = _column(BigInteger, None)
    worker: str | None = _column(Text, None)


class Puzzle(_RecordRow, table=True):
    """A banked puzzle, which is live or quarantined."""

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
    """A worker as it last reported itself, with any order from an operator."""

    __tablename__ = "workers"

    name: str = _column(Text, primary_key=True)
    queue: str = _column(Text)
    """Its queue's name. This is new with every start, so it also identifies the process."""
    host: str = _column(Text)
    pid: int = _column(BigInteger)
    cores: int = _column(BigInteger)
    version: str = _column(Text)
    local: bool = False
    """Whether a command such as `run` started it, for that command's work alone."""
    job: int | None = _column(BigInteger, None)
    """The job of the `run` that started it."""
    order: str | None = _column(Text, None)
    leaving: bool = False
    """Whether it has received SIGTERM and is finishing its claimed ranges."""
    speed: float = _column(Double, 0.0)
    """Recent tries a second."""
    busy_share: float = _column(Double, 0.0)
    """The recent share of its children's time that they spent working on tasks."""
    database_share: float = _column(Double, 0.0)
    """The recent share of its children's time that they spent waiting for the database."""
    seen_at: float = _column(Double, 0.0)
    deadline: float = _column(Double, 0.0)
    """It counts as gone unless it sends a heartbeat by this time."""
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
    """A host that runs a scheduler. This is only for reports, and scheduling does not depend on it."""

    __tablename__ = "schedulers"

    host: str = _column(Text, primary_key=True)
    deadline: float = _column(Double)
    broker: str = _column(Text, "")
    """The URL to which it sends, without the password."""
    sending_since: float | None = _column(Double, None)
    """When its unbroken run of pings to the workers began. None while it cannot send."""
    fault: Json | None = _column(JSON, None)
    """A recent fault, in the same form as `WorkerRow.fault`."""


class Disagreement(BankModel, table=True):
    """An audit in which two workers got different results from the same seeds."""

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
    """True until an operator blocks or releases one of the two workers."""


class Reverification(BankModel, table=True):
    """One run that checks a game's puzzles again."""

    __tablename__ = "reverifications"
    __table_args__ = _NEVER_REUSE_IDS

    id: int = _serial()
    game: str = _column(Text, foreign_key="games.name")
    fingerprint: str | None = _column(Text, None)
    """Only workers with this rules fingerprint take part. None until the run is pinned to one."""
    everything: bool = False
    suspect: str | None = _column(Text, None)
    """The name of a blocked worker, if only that worker's puzzles are checked."""
    hold_back_share: float | None = _column(Double, None)
    """The largest share of live puzzles that an unattended run may quarantine. None means no limit."""

    state: str = _column(Text, ReverificationState.QUEUED, index=True)
    reason: str | None = _column(Text, None)
    last: int = _column(BigInteger, 0)
    cut_to: int = _column(BigInteger, 0)
    """Puzzle numbers up to `last` are covered, and those up to `cut_to` have been put in ranges."""
    due: int = _column(BigInteger, 0)
    checked: int = _column(BigInteger, 0)
    is_sifted: bool = False
    """Whether the dedupe pass and the hold-back decision are done."""
    results: dict[str, int] = _column(JSON, dict)
    warnings: list[str] = _column(JSON, list)
    slots: list[Json] | None = _column(JSON, None)
    """The levels and dates that were not simply ok, each a `SlotResult` as JSON."""
    created_at: float = _column(Double)
    ended_at: float | None = _column(Double, None)


class RecheckRow(BankModel, table=True):
    """A stored `puzzlefarm.engine.recheck.Recheck`. A live puzzle that was found unchanged has none."""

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
    """A date whose nightly re-verification has been requested."""

    __tablename__ = "nights"

    date: str = _column(Text, primary_key=True)


class Collection(BankModel, table=True):
    """A ladder or a calendar. It changes only under its game's lock."""

    __tablename__ = "collections"

    name: str = _column(Text, primary_key=True)
    game: str = _column(Text, foreign_key="games.name")
    kind: str = _column(Text)
    plan: Json = _column(JSON, dict)
    """The plan that it was last built from. Empty if it was only adopted."""
    definitions: Json = _column(JSON, dict)
    """The definitions of the plan's recipes, so that a repair needs no settings file."""
    revision: int = _column(BigInteger, 0)
    """Rises with every change, so that a command can detect a concurrent one."""
    version: int = _column(BigInteger, 0)
    digest: str | None = _column(Text, None)
    """The hash of the last pack, which was given `version`."""
    is_dropped: bool = False
    plan_since: str | None = _column(Text, None)
    """A calendar's dates before this one were made for other recipes, and are not judged by the plan's."""
    keep_ahead: int | None = _column(BigInteger, None)
    keep_from: str | None = _column(Text, None)
    """A kept calendar is topped up with every date from this one to `keep_ahead` days after today."""
    salt: str | None = _column(Text, None, repr=False)
    """The secret from which a calendar's seeds come, in hexadecimal. Nothing may show it."""
    top_up_failure: str | None = _column(Text, None)
    """What the last top-up could not do."""


class Slot(_RecordRow, table=True):
    """A level, or one of a date's puzzles, with a record of its own."""

    __tablename__ = "slots"
    __table_args__ = (Index("ix_slots_by_collection", "collection", "retired_at"), _NEVER_REUSE_IDS)

    number: int = _serial()
    collection: str = _column(Text, foreign_key="collections.name")
    date: str | None = _column(Text, None)
    place: int = _column(BigInteger)
    """The level's number, or the puzzle's position within its date. Both count from 1."""
    chapter: str | None = _column(Text, None)
    skip: int | None = _column(BigInteger, None)
    frozen_rules: str | None = _column(Text, None)
    """If it is frozen, the rule settings of that moment, as JSON. Only `replace` changes a frozen slot."""
    retired_at: float | None = _column(Double, None)
    """When it was replaced. Its record can still be shown."""


class Veto(BankModel, table=True):
    """A puzzle that no collection may hold, nor any duplicate of it."""

    __tablename__ = "vetoes"

    id: str = _column(Text, primary_key=True)
    game: str = _column(Text, foreign_key="games.name")
    duplicate_key: str = _column(Text)
    created_at: float = _column(Double)
