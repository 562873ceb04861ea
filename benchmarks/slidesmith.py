"""Slidesmith's yield and cost, and what its fairness rule does for a perfect player.

python -m benchmarks.slidesmith
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import mean

from benchmarks.measuring import COMMAND, Cost, cost_of, milliseconds_each, print_table, typical
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.models import Json
from puzzlefarm.stream import Stream

TARGETS = {"easy": 0.3, "medium": 0.6, "hard": 0.9}
"""Milliseconds of CPU a run."""
SEEDS = 15_000
RUNS, PLAYERS = 1000, 5

_NO_WALLS = {"min_bars": 0, "max_bars": 0}
_SETUPS: dict[str, Json] = {
    "Rule off, no walls": {"fair": False, **_NO_WALLS},
    "Rule off, with walls": {"fair": False},
    "Rule on, with walls": {},
}
_STRIDE = 6
"""A board is its rows with a slash between them."""


class _Course:
    """A run's JSON, played breadth first with none of the game's own code."""

    def __init__(self, run: Json) -> None:
        self.start = "/".join(run["board"])
        self._patterns = run["patterns"]
        self._walls = {(a * _STRIDE + b, c * _STRIDE + d) for (a, b), (c, d) in run["walls"]}
        self._walls |= {(second, first) for first, second in self._walls}
        self._known: dict[tuple[str, int], tuple[int, list[str]]] = {}

    def perfect_score(self, random: Random) -> int:
        board, moves = self.start, 0
        for round_ in range(len(self._patterns)):
            if (board, round_) not in self._known:
                self._known[board, round_] = self._finishes(board, self._patterns[round_])
            cost, finishes = self._known[board, round_]
            board, moves = random.choice(finishes), moves + cost
        return moves

    def _finishes(self, start: str, pattern: list[str]) -> tuple[int, list[str]]:
        # A blank in a pattern is also a regular expression's wildcard, and no colour matches a row's end.
        shows = re.compile("".join(row.ljust(_STRIDE, ".") for row in pattern).strip(".")).search
        boards, seen, cost = {start}, {start}, 0
        while boards:
            if made := sorted(filter(shows, boards)):
                return cost, made
            boards = {after for board in boards for after in self._one_tap_from(board)} - seen
            seen |= boards
            cost += 1
        raise ValueError(f"{pattern} cannot be made from {start}")

    def _one_tap_from(self, board: str) -> Iterator[str]:
        for step in (1, -1, _STRIDE, -_STRIDE):
            cells, gap = list(board), board.index(".")
            while 0 <= (tile := gap + step) < len(board) and board[tile] != "/":
                if (gap, tile) in self._walls:
                    break
                cells[gap], cells[tile], gap = cells[tile], ".", tile
                yield "".join(cells)


def experiment(changes: Json, runs: int, players: int) -> tuple[float, float]:
    """On easy runs: the share of perfect players who miss par, and of runs that fail `check`."""
    maker, random = maker_for("slidesmith", "easy", changes=changes), Random(0)
    missed = failed = 0
    for seed in range(runs):
        # A maker would hand over only the runs that pass.
        made = maker.game.generate(maker.recipe, maker.rules, Stream.of("slidesmith", "easy", seed))
        assert made.puzzle is not None
        failed += bool(maker.game.check(made.puzzle, maker.rules, made.solution, 2).problems)
        course = _Course(made.puzzle.to_dict())
        missed += sum(course.perfect_score(random) > made.puzzle.par for _ in range(players))
    return missed / (runs * players), failed / runs


def _generating(recipe: str, count: int) -> Cost:
    return typical(f"generate slidesmith {recipe} --seeds 0:{count}")


def _recipes() -> Iterator[list[str]]:
    for recipe, target in TARGETS.items():
        maker, widths = maker_for("slidesmith", recipe), []
        rejections: Counter[str] = Counter()
        for output in map(maker.make, range(SEEDS)):
            rejections.update(output.rejections)
            if output.sound is not None:
                widths.append(output.sound.record.grade["widest_frontier"])
        milliseconds = milliseconds_each(partial(_generating, recipe), SEEDS)
        yield [
            f"`{recipe}`",
            f"{milliseconds:.2f} ms",
            f"{target} ms" + ", missed" * (milliseconds > target),
            f"{len(widths) / (len(widths) + rejections.total()):.0%}",
            f"{mean(widths):.1f}",
            str(max(widths)),
        ]


def _experiments() -> Iterator[list[str]]:
    for name, changes in _SETUPS.items():
        yield [name, *(f"{share:.1%}" for share in experiment(changes, RUNS, PLAYERS))]


def main() -> None:
    cost_of([COMMAND, "compile"])
    print_table(["Recipe", "CPU a run", "Target", "Yield", "Widest frontier, mean", "Most"], _recipes())
    print_table(["Easy runs", "Perfect players who miss par", "Runs that fail `check`"], _experiments())


if __name__ == "__main__":
    main()
