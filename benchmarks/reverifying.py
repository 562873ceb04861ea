"""What re-verifying costs beyond the game's own check.

python -m benchmarks.reverifying
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from benchmarks.measuring import COMMAND, REPEATS, Cost, cost_of, print_table
from puzzlefarm.catalog import load_game
from puzzlefarm.models import parse
from puzzlefarm_storage.queries.puzzles import banked_records
from puzzlefarm_storage.schema import open_bank
from tests.servers import PostgreSQL
from tests.shell import PLUGINS

_VARIABLES = {"PYTHONPATH": str(PLUGINS)}
_OUTDATE = "UPDATE games SET verified_under = 'older', verified_to = (SELECT max(number) FROM puzzles)"
BANKS = (("seiche", "six-fish+height=9+width=9", 60_000), ("sums", "plenty", 300_000))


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


def main() -> None:
    sys.path.append(str(PLUGINS))
    with tempfile.TemporaryDirectory() as folder, PostgreSQL(durable=True) as server:
        new_folder = partial(tempfile.mkdtemp, dir=folder)
        rows = (
            *_rows("SQLite", lambda: f"sqlite:///{new_folder()}/bank.db", lambda: 0.0),
            *_rows("PostgreSQL", server.new_database, server.cpu_seconds),
        )
    print_table(["Bank", "The game's check", "All else", "Largest process, from 10 puzzles to all"], rows)


if __name__ == "__main__":
    main()
