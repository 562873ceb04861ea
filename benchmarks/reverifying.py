"""A night's re-verification and its serial part, or what re-verifying costs beyond the game's own check.

python -m benchmarks.reverifying [--overhead]
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.measuring import COMMAND, REPEATS, Cost, cost_of, print_table
from puzzlefarm.catalog import load_game
from puzzlefarm.models import parse
from puzzlefarm_storage.queries.puzzles import banked_records
from puzzlefarm_storage.queries.reverifications import read_reverification
from puzzlefarm_storage.schema import open_bank
from tests.servers import PostgreSQL
from tests.shell import PLUGINS

_VARIABLES = {"PYTHONPATH": str(PLUGINS)}
_OUTDATE = "UPDATE games SET verified_under = 'older', verified_to = (SELECT max(number) FROM puzzles)"
BANKS = (("seiche", "six-fish+height=9+width=9", 60_000), ("sums", "plenty", 300_000))
NIGHTS = (("sudoku", "easy", 1_000_000), ("seiche", "six-fish+height=9+width=9", 100_000))
_ONE_IN = 2000
_A_FEW_CHANGES = (
    f"UPDATE puzzles SET score = -1 WHERE mod(number, {_ONE_IN}) = 1",
    f"UPDATE puzzles SET state = 'quarantined', problems = 'older' WHERE mod(number, {_ONE_IN}) = 2",
)
_LOG_STATEMENTS = ("log_min_duration_statement = 0", "log_parameter_max_length = 0")
_LOGGED = re.compile(
    r"^(\S+ \S+) \S+ \[(\d+)] LOG:  duration: (\S+) ms  (?:statement|execute \S+): (.*)", re.M
)


class SerialSeconds(NamedTuple):
    """The time by the clock that more cores would not shorten."""

    start: float
    """Counting the puzzles that are due."""
    shared_lock: float
    """From each hand-in's change to the re-verification's row, which all of them need, until its commit."""
    settle: float
    """From the last hand-in to the end of the re-verification, with the delivery of the `settle` range."""


def _run(db: str, line: str) -> Cost:
    return cost_of([COMMAND, *line.split(), "--db", db], _VARIABLES)


def _check_seconds(db: str, name: str) -> float:
    """The game's check of every banked puzzle, with the reading left out."""
    game, seconds = load_game(name), 0.0
    rules = game.about.rules()
    with open_bank(db) as bank:
        for place, record in enumerate(banked_records(bank)):
            puzzle = parse(game.about.puzzle, record.puzzle, record.id)
            solution = parse(game.about.solution, record.solution, record.id)
            start = time.perf_counter()
            game.check(puzzle, rules, solution, 2)
            # The first one loads the kernels.
            seconds += time.perf_counter() - start if place else 0
    return seconds


def _after_a_change(db: str, server_seconds: Callable[[], float]) -> tuple[float, float]:
    """CPU seconds and megabytes of a `reverify` that finds every puzzle's fingerprint out of date."""
    seconds = []
    for _ in range(REPEATS):
        with open_bank(db) as bank, bank.writing() as session:
            session.connection().exec_driver_sql(_OUTDATE)
        before = server_seconds()
        cost = _run(db, "reverify")
        seconds.append(cost.cpu + server_seconds() - before)
    return median(seconds), cost.megabytes


def _rows(kind: str, new_db: Callable[[], str], server_seconds: Callable[[], float]) -> Iterator[list[str]]:
    for game, recipe, count in BANKS:
        db = new_db()
        _run(db, f"run {game} {recipe} --count 10")
        start_up, least_memory = _after_a_change(db, server_seconds)
        _run(db, f"run {game} {recipe} --count {count}")
        seconds, memory = _after_a_change(db, server_seconds)
        whole, check = 1000 * (seconds - start_up) / count, 1000 * _check_seconds(db, game) / count
        figures = (f"{milliseconds:.3f} ms" for milliseconds in (check, whole - check))
        yield [
            f"{count:,} of `{game} {recipe}` on {kind}",
            *figures,
            f"{least_memory:.0f} to {memory:.0f} MB",
        ]


def _serial_seconds(log: str) -> SerialSeconds:
    """Read the serial part from PostgreSQL's log, which gives each statement's end and duration."""
    counts, holds, hand_ins, commits = [], [], [], []
    holders: dict[str, tuple[float, str]] = {}
    for stamp, backend, milliseconds, statement in _LOGGED.findall(log):
        end, seconds = datetime.fromisoformat(stamp).timestamp(), float(milliseconds) / 1000
        if "count(*)" in statement and "min(puzzles.number)" in statement:
            counts.append(seconds)
        elif statement.startswith("UPDATE reverifications"):
            holders.setdefault(backend, (end - seconds, statement))
        elif statement == "COMMIT" and backend in holders:
            since, change = holders.pop(backend)
            commits.append(end)
            if "reverifications.checked +" in change:
                hand_ins.append(end)
                holds.append(end - since)
    if not (counts and hand_ins):
        raise SystemExit("PostgreSQL's log lacks the statements that this benchmark times.")
    return SerialSeconds(sum(counts), sum(holds), commits[-1] - hand_ins[-1])


def _night(server: PostgreSQL, game: str, recipe: str, count: int) -> list[str]:
    """Fill a bank, put it out of date with a few puzzles to regrade and restore, and re-verify it once."""
    db, log = server.new_database(game), server.folder / "log"
    _run(db, f"run {game} {recipe} --count {count}")
    logging = (f"ALTER DATABASE {game} SET {setting}" for setting in _LOG_STATEMENTS)
    with open_bank(db) as bank, bank.writing(patient=True) as session:
        for statement in (_OUTDATE, *_A_FEW_CHANGES, "ANALYZE", "CHECKPOINT", *logging):
            session.connection().exec_driver_sql(statement)
    logged, before = log.stat().st_size, server.cpu_seconds()
    cost = _run(db, "reverify")
    cpu = cost.cpu + server.cpu_seconds() - before
    serial = _serial_seconds(log.read_bytes()[logged:].decode())
    with open_bank(db) as bank:
        done = read_reverification(bank, 1)
    if done.checked < count or min(done.results.get(result, 0) for result in ("regraded", "restored")) == 0:
        raise SystemExit(f"It checked {done.checked} of {count} puzzles, with the results {done.results}.")
    return [
        f"{count:,} of `{game} {recipe}`",
        *(f"{seconds:.1f} s" for seconds in (cost.wall, cpu)),
        *(f"{seconds:.2f} s" for seconds in serial),
        f"{sum(serial) / cpu:.1%}",
        f"{cpu / sum(serial):.0f}",
    ]


def _print_nights(server: PostgreSQL) -> None:
    heads = ["Bank", "Time", "CPU", "Start", "Shared lock", "Settle", "Serial share", "Cores"]
    print_table(heads, (_night(server, *night) for night in NIGHTS))


def _print_overhead(server: PostgreSQL) -> None:
    sys.path.append(str(PLUGINS))
    with tempfile.TemporaryDirectory() as folder:
        new_folder = partial(tempfile.mkdtemp, dir=folder)
        rows = (
            *_rows("SQLite", lambda: f"sqlite:///{new_folder()}/bank.db", lambda: 0.0),
            *_rows("PostgreSQL", server.new_database, server.cpu_seconds),
        )
    print_table(["Bank", "The game's check", "All else", "Largest process, from 10 puzzles to all"], rows)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--overhead", action="store_true", help="time what the farm adds to each check")
    print_figures = _print_overhead if parser.parse_args().overhead else _print_nights
    with PostgreSQL(durable=True) as server:
        print_figures(server)


if __name__ == "__main__":
    main()
