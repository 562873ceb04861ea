"""What `generate` and `run` cost on one machine.

python -m benchmarks.one_machine [--baseline PROGRAM]
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean

from benchmarks.measuring import COMMAND, cost_of, cost_of_seeds, milliseconds_each, print_table, typical

SEEDS = 100_000
CLASSIC_SEEDS = 1000
TURNS = 9


def _speeds(baseline: str | None) -> Iterator[list[str]]:
    meters: dict[str, Callable[[], float]] = {}
    if baseline:
        meters["The baseline program"] = partial(_baseline_milliseconds, baseline)
    for line, count in (
        ("generate seiche six-fish-classic", CLASSIC_SEEDS),
        ("generate seiche six-fish", SEEDS // 2),
        ("run seiche six-fish", SEEDS),
    ):
        name = f"`{line} --seeds 0:{count}`"
        meters[name] = partial(milliseconds_each, partial(cost_of_seeds, line), count)
    # In turns, so that the slow spells of a shared machine fall on all alike.
    turns = [[meter() for meter in meters.values()] for _ in range(TURNS)]
    means = list(map(mean, zip(*turns, strict=True)))
    for name, milliseconds in zip(meters, means, strict=True):
        yield [name, f"{milliseconds:.3f} ms", f"{means[0] / milliseconds:.1f}×"]


def _baseline_milliseconds(program: str) -> float:
    """The program takes a number of tries, and reports `cpu_ms_per_pond` as JSON on standard error."""
    run = subprocess.run([program, "20000"], capture_output=True, check=True)
    return float(json.loads(run.stderr)["cpu_ms_per_pond"])


def _growth() -> Iterator[list[str]]:
    start_up = typical("run seiche six-fish --seeds 0:1")
    for count in (SEEDS // 10, SEEDS):
        cost = typical(f"run seiche six-fish --seeds 0:{count}")
        wall, cpu = cost.wall - start_up.wall, cost.cpu - start_up.cpu
        yield [f"{count:,}", f"{wall:.2f} s", f"{cpu:.2f} s", f"{cost.megabytes:.0f} MB"]


def _waits() -> Iterator[list[str]]:
    job = "run seiche six-fish --count 1000"
    for line in ("--help", "generate seiche six-fish --seed 1", job):
        cost = typical(line)
        yield [f"`{line}`", f"{cost.wall:.2f} s", f"{cost.megabytes:.0f} MB"]
    with tempfile.TemporaryDirectory() as cold:
        cost = cost_of([COMMAND, *job.split()], {"PUZZLEFARM_CACHE": cold})
    yield ["The same job the first time, when it compiles", f"{cost.wall:.1f} s", f"{cost.megabytes:.0f} MB"]


def main(baseline: str | None = None) -> None:
    cost_of([COMMAND, "compile"])
    print_table(["Command", "CPU a pond made", "Speed"], _speeds(baseline))
    print_table(["Seeds in `run`", "Time", "CPU", "Largest process"], _growth())
    print_table(["Command", "Time", "Largest process"], _waits())


def baseline_from_options() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", help="another six-fish generator to compare with")
    baseline: str | None = parser.parse_args().baseline
    return baseline


if __name__ == "__main__":
    main(baseline_from_options())
