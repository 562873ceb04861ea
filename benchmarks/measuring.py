"""Times whole commands, with all the processes that they start."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

COMMAND = str(Path(sys.executable).with_name("puzzlefarm"))
REPEATS = 3


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    """The peak resident memory of the largest process."""


# Linux starts a child's peak memory at its parent's, so a small process stands in between.
_METER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cost_of(arguments: Sequence[str], variables: Mapping[str, str] | None = None) -> Cost:
    """Run a command in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        env, metered = {**os.environ, **(variables or {})}, [sys.executable, "-S", "-c", _METER, *arguments]
        done = subprocess.run(metered, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(arguments)} exited with {done.returncode}:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def cost_of_seeds(line: str, count: int) -> Cost:
    """Run `puzzlefarm` once with these arguments, on the first `count` seeds."""
    return cost_of([COMMAND, *line.split(), "--seeds", f"0:{count}"])


def typical(line: str, variables: Mapping[str, str] | None = None) -> Cost:
    """The median cost of `puzzlefarm` with these arguments, and its highest memory."""
    costs = [cost_of([COMMAND, *line.split()], variables) for _ in range(REPEATS)]
    return Cost(median(c.wall for c in costs), median(c.cpu for c in costs), max(c.megabytes for c in costs))


def milliseconds_each(cost_of_count: Callable[[int], Cost], count: int) -> float:
    """CPU time for each item. The cost of a run of one item, which is all start-up, is taken off."""
    return 1000 * (cost_of_count(count).cpu - cost_of_count(1).cpu) / (count - 1)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as the docs hold it, and row by row as the figures come."""
    print(f"\n| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
