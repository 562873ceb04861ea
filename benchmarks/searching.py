"""What a seed of a search costs through the whole farm, beside one of plain `generate`.

python -m benchmarks.searching
"""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.many_machines import Servers
from benchmarks.measuring import (
    COMMAND,
    REPEATS,
    cost_of,
    cost_of_seeds,
    milliseconds_each,
    print_table,
)
from tests.servers import PostgreSQL, Redis

SEEDS = 50_000
SEARCH = "seiche six-fish --where what_ifs>=9"


def _turn(servers: Servers) -> tuple[float, float, float]:
    standing = servers.steady(f"{SEARCH} --seeds 0:{10**12}", workers=2)
    return (
        milliseconds_each(partial(cost_of_seeds, "generate seiche six-fish"), SEEDS),
        milliseconds_each(partial(cost_of_seeds, f"run {SEARCH}"), 3 * SEEDS),
        sum(standing.milliseconds.values()),
    )


def _rows(servers: Servers) -> Iterator[list[str]]:
    # The three take turns, so that a change in the machine's load touches them alike.
    costs = [median(column) for column in zip(*(_turn(servers) for _ in range(REPEATS)), strict=True)]
    names = ("Plain `generate`", "The search in `run`", "The search on a standing farm")
    for name, cost in zip(names, costs, strict=True):
        yield [name, f"{cost:.3f} ms", f"{cost / costs[0]:.2f}"]


if __name__ == "__main__":
    cost_of([COMMAND, "compile", "seiche"])
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        print_table(
            ["Seeds of `six-fish`", "CPU a seed", "Share of `generate`"], _rows(Servers(postgresql, redis))
        )
