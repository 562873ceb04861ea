"""What each game costs beyond its puzzles: compiling, starting, the farm and publishing.

python -m benchmarks.every_game
"""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from benchmarks.measuring import COMMAND, REPEATS, cost_of, print_table, typical
from puzzlefarm.engine.processes import usable_cores

RECIPES = {
    "seiche": ("six-fish+height=9+width=9", 15_000),
    "slidesmith": ("hard", 10_000),
    "sudoku": ("medium", 20_000),
    "bridges": ("medium", 10_000),
    "ships": ("hard", 10_000),
    "stars": ("hard", 10_000),
    "trail": ("expert", 10_000),
    "lines": ("expert", 10_000),
}
"""With a number of seeds. Large records cost the farm most, but a slow recipe would drown that in noise."""
_FEW_SEEDS = 200
"""Enough for every worker to start."""
_DAILIES = "daily seiche five-fish --name dailies --from 2027-01-01 --days 365"


def _cpu(command: str, game: str, seeds: range) -> float:
    return cost_of([COMMAND, command, game, RECIPES[game][0], "--seeds", f"{seeds.start}:{seeds.stop}"]).cpu


def _excess(game: str, count: int) -> float:
    """The CPU of `run`, less that of one `generate` on each core.

    All run at once. A shared machine changes speed from one second to the next, by more than this difference.
    """
    seeds, cores = range(count), usable_cores()
    shares = [seeds[count * core // cores : count * (core + 1) // cores] for core in range(cores)]
    with ThreadPoolExecutor(cores + 1) as pool:
        run = pool.submit(_cpu, "run", game, seeds)
        generating = sum(pool.map(partial(_cpu, "generate", game), shares))
    return run.result() - generating


def _farm_milliseconds(game: str) -> float:
    """What `run` takes for a puzzle beyond `generate`, with start-up left out."""
    count = RECIPES[game][1]
    turns = [_excess(game, _FEW_SEEDS + count) - _excess(game, _FEW_SEEDS) for _ in range(REPEATS)]
    return 1000 * median(turns) / count


def _rows() -> Iterator[list[str]]:
    for game, (recipe, _) in RECIPES.items():
        with tempfile.TemporaryDirectory() as cold:
            compiling = cost_of([COMMAND, "compile", game], {"PUZZLEFARM_CACHE": cold})
        yield [
            f"`{game} {recipe}`",
            f"{compiling.wall:.0f} s",
            f"{typical(f'generate {game} {recipe} --seed 1').wall:.2f} s",
            f"{_farm_milliseconds(game):.2f} ms",
            f"{cost_of([COMMAND, 'ladder', game, '--name', 'main']).wall:.1f} s",
        ]


def main() -> None:
    cost_of([COMMAND, "compile"])
    print_table(
        ["Recipe", "Compiling", "One puzzle, warm", "`run` beyond `generate`", "Its game's ladder"],
        _rows(),
    )
    print(f"\n`{_DAILIES}` takes {typical(_DAILIES).wall:.1f} s.")


if __name__ == "__main__":
    main()
