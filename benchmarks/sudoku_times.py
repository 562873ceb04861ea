"""Compares Sudoku's score with difficulty as measured from people's play.

python -m benchmarks.sudoku_times FILE

The file is JSON Lines. A line has a `grid` of 81 characters, `d_to`, which comes from playing time, and
`d_tr`, which also counts the share of players who finished. The data are by Sheng-Wei Wang and the players
of Cloud Sudoku: https://github.com/synnwang/sudoku_dataset_difficulty (CC0).
"""

import json
from argparse import ArgumentParser, FileType
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from random import Random
from statistics import correlation, median, quantiles

from benchmarks.measuring import print_table
from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.model import Puzzle, Rules
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.models import Json

_MEASURES = ("d_to", "d_tr")
_RESAMPLES = 2000


def _ranks(values: Sequence[float]) -> list[float]:
    """Return each value's rank. Equal values share the mean of theirs."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def _spearman(pairs: Sequence[tuple[float, float]]) -> float:
    ours, theirs = zip(*pairs, strict=True)
    return correlation(_ranks(ours), _ranks(theirs))


def _with_interval(pairs: Sequence[tuple[float, float]]) -> str:
    """Return the rank correlation, with its 95% interval by the percentile bootstrap."""
    random = Random(0)
    cuts = quantiles((_spearman(random.choices(pairs, k=len(pairs))) for _ in range(_RESAMPLES)), n=40)
    return f"{_spearman(pairs):.2f} ({cuts[0]:.2f} to {cuts[-1]:.2f})"


def main(rows: Sequence[Json]) -> None:
    findings = (game.check(Puzzle(grid=rows_of(row["grid"], 9)), Rules(), None, 2) for row in rows)
    graded = [row | found.grade for row, found in zip(rows, findings, strict=True) if found.grade]
    print(f"\nThe solver finishes {len(graded)} of {len(rows)} grids.")
    easy = [row for row in graded if row["level"] == LEVELS[0]]
    predictors = (
        ("`score`", graded, "score"),
        ("Empty squares", [row | {"empty": 81 - row["clues"]} for row in graded], "empty"),
        (f"`score`, among the {len(easy)} `easy` grids", easy, "score"),
    )
    print_table(
        ["Rank correlation", *(f"`{measure}`" for measure in _MEASURES)],
        (
            [name, *(_with_interval([(row[key], row[measure]) for row in some]) for measure in _MEASURES)]
            for name, some, key in predictors
        ),
    )
    times = {level: [row["d_to"] for row in graded if row["level"] == level] for level in LEVELS}
    print_table(
        ["Level", "Grids", "Median `d_to`"],
        ([f"`{level}`", str(len(some)), f"{median(some):.2f}"] for level, some in times.items() if some),
    )


if __name__ == "__main__":
    parser = ArgumentParser(description="Compare Sudoku's score with people's times.")
    parser.add_argument("file", type=FileType(encoding="utf-8"))
    main([json.loads(line) for line in parser.parse_args().file])
