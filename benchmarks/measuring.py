"""Times whole commands, with all the processes that they start."""

import os
import subprocess
import sys
import tempfile
import time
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


def cost_of(arguments: Sequence[str], variables: Mapping[str, str] | None = None) -> Cost:
    """Run a command in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        env = {**os.environ, **(variables or {})}
        process = subprocess.Popen(arguments, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{' '.join(arguments)} exited with {process.returncode}:\n{errors.read()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def typical(line: str, variables: Mapping[str, str] | None = None) -> Cost:
    """The median cost of `puzzlefarm` with these arguments, and its highest memory."""
    costs = [cost_of([COMMAND, *line.split()], variables) for _ in range(REPEATS)]
    return Cost(median(c.wall for c in costs), median(c.cpu for c in costs), max(c.megabytes for c in costs))


def milliseconds_each(cost_of_count: Callable[[int], Cost], count: int) -> float:
    """CPU time for each item. The cost of a run of one item, which is all start-up, is taken off."""
    return 1000 * (cost_of_count(count).cpu - cost_of_count(1).cpu) / (count - 1)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as the docs hold it, and row by row as the figures come."""
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
