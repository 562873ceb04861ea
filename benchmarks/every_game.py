"""What each game costs beyond its puzzles: compiling, starting, the farm and publishing.

python -m benchmarks.every_game
"""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import sub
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
    "trail": ("expert", 6000),
    "lines": ("expert", 6000),
}
"""With a number of seeds. Large records cost the farm most, but a slow recipe would drown that in noise."""
_FEW_SEEDS = 200
"""Enough for every worker to start."""
_DAILIES = "daily seiche five-fish --name dailies --from 2027-01-01 --days 365"


def _cpu(command: str, game: str, seeds: range) -> float:
    return cost_of([COMMAND, command, game, RECIPES[game][0], "--seeds", f"{seeds.start}:{seeds.stop}"]).cpu


def _costs(game: str, count: int) -> tuple[float, float, float]:
    """Of `run`, of one `generate`, and of one on each core. Busy cores can slow each other."""
    seeds, cores = range(count), usable_cores()
    shares = [seeds[count * core // cores : count * (core + 1) // cores] for core in range(cores)]
    with ThreadPoolExecutor(cores) as pool:
        side_by_side = sum(pool.map(partial(_cpu, "generate", game), shares))
    return _cpu("run", game, seeds), _cpu("generate", game, seeds), side_by_side


def _farm_milliseconds(game: str) -> list[float]:
    """What `run` takes for a puzzle beyond each way of running `generate`, with start-up left out."""
    count, turns = RECIPES[game][1], []
    for _ in range(REPEATS):
        start_up, whole = _costs(game, _FEW_SEEDS), _costs(game, _FEW_SEEDS + count)
        run, *generating = map(sub, whole, start_up)
        turns.append([1000 * (run - one) / count for one in generating])
    return list(map(median, zip(*turns, strict=True)))


def _rows() -> Iterator[list[str]]:
    for game, (recipe, _) in RECIPES.items():
        with tempfile.TemporaryDirectory() as cold:
            compiling = cost_of([COMMAND, "compile", game], {"PUZZLEFARM_CACHE": cold})
        yield [
            f"`{game} {recipe}`",
            f"{compiling.wall:.0f} s",
            f"{typical(f'generate {game} {recipe} --seed 1').wall:.2f} s",
            *(f"{milliseconds:.2f} ms" for milliseconds in _farm_milliseconds(game)),
            f"{cost_of([COMMAND, 'ladder', game, '--name', 'main']).wall:.1f} s",
        ]


def main() -> None:
    cost_of([COMMAND, "compile"])
    print_table(
        [
            "Recipe",
            "Compiling",
            "One puzzle, warm",
            "`run` beyond `generate`",
            "The same, on all cores",
            "Its game's ladder",
        ],
        _rows(),
    )
    print(f"\n`{_DAILIES}` takes {typical(_DAILIES).wall:.1f} s.")


if __name__ == "__main__":
    main()
