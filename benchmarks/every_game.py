"""What each game costs beyond its puzzles: compiling, starting, the farm and publishing.

python -m benchmarks.every_game
"""

import tempfile
from collections.abc import Iterator
from statistics import median

from benchmarks.measuring import COMMAND, REPEATS, cost_of, print_table, typical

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
_DAILIES = "daily seiche five-fish --name dailies --from 2027-01-01 --days 365"


def _cpu(command: str, game: str, seeds: int) -> float:
    return cost_of([COMMAND, command, game, RECIPES[game][0], "--seeds", f"0:{seeds}"]).cpu


def _farm_milliseconds(game: str) -> float:
    """What `run` takes for a puzzle beyond `generate`, with start-up left out of both."""
    seeds = RECIPES[game][1]

    def more(count: int) -> float:
        return _cpu("run", game, count) - _cpu("generate", game, count)

    # Enough seeds for both workers to start.
    return 1000 * median(more(seeds + 200) - more(200) for _ in range(REPEATS)) / seeds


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
        ["Recipe", "Compiling", "One puzzle, warm", "`run` beyond `generate`", "Its game's ladder"], _rows()
    )
    print(f"\n`{_DAILIES}` takes {typical(_DAILIES).wall:.1f} s.")


if __name__ == "__main__":
    main()
