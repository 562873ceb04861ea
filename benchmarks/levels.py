"""The games that have four levels, side by side with Simon Tatham's generators.

python -m benchmarks.levels [GAME…]
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mean, median, quantiles

from benchmarks.measuring import COMMAND, REPEATS, cost_of, print_table
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.models import Json
from tests.servers import program

SEEDS = 20_000
_SECONDS_A_RUN = 2
_REFERENCE = ("sgt-solo", "3x3adt")
_REFERENCE_MILLISECONDS = 0.84
"""Budgets hold on a machine where the reference costs this much, and are scaled for others."""


@dataclass(frozen=True)
class Target:
    game: str
    recipe: str
    budget: float | None = None
    """Milliseconds of CPU a puzzle."""
    peer: tuple[str, str] | None = None
    times_faster: float | None = None
    changes: Json = field(default_factory=dict)
    seeds: int = SEEDS

    @property
    def arguments(self) -> list[str]:
        return [self.game, self.recipe, *(f"--set={key}={value}" for key, value in self.changes.items())]


def _budgets(game: str, *budgets: float) -> list[Target]:
    return [Target(game, level, budget) for level, budget in zip(LEVELS, budgets, strict=True)]


TARGETS = (
    Target("sudoku", "easy", peer=("sgt-solo", "2x3adt"), times_faster=1),
    Target("sudoku", "medium", peer=("sgt-solo", "2x3adt"), times_faster=1),
    Target("sudoku", "hard", peer=("sgt-solo", "3x3ada"), times_faster=50),
    Target("sudoku", "expert", peer=("sgt-solo", "3x3ade"), times_faster=40),
    Target("bridges", "easy", peer=("sgt-bridges", "7x7i30e10m2d0"), times_faster=3),
    Target("bridges", "medium", peer=("sgt-bridges", "9x9i30e10m2d1"), times_faster=2),
    Target("bridges", "hard", peer=("sgt-bridges", "11x11i30e10m2d2"), times_faster=2),
    Target("bridges", "expert", peer=("sgt-bridges", "13x13i30e10m2d2"), times_faster=1.5),
    *_budgets("ships", 0.2, 0.5, 1, 4),
    *_budgets("stars", 0.2, 0.3, 0.5, 2.5),
    Target("stars", "expert", 25, changes={"size": 11}, seeds=2000),
    Target("stars", "two-easy", seeds=2000),
    Target("stars", "two-medium", 20, seeds=2000),
    Target("stars", "two-hard", seeds=2000),
    Target("stars", "two-expert", 40, seeds=2000),
    Target("stars", "three", 2000, seeds=1000),
    *_budgets("trail", 0.3, 0.6, 2, 8),
    *_budgets("lines", 0.3, 0.6, 1.5, 3),
)


def _peer_milliseconds(peer: tuple[str, str]) -> float:
    def each(count: int) -> float:
        return 1000 * cost_of([program(peer[0]), "--generate", str(count), f"{peer[1]}#1"]).cpu / count

    return each(int(1000 * _SECONDS_A_RUN / each(20)))


def _our_milliseconds(target: Target, count: int) -> float:
    command = [COMMAND, "generate", *target.arguments, "--seeds"]
    return 1000 * (cost_of([*command, f"0:{count}"]).cpu - cost_of([*command, "0:1"]).cpu) / (count - 1)


@dataclass
class _Survey:
    """Every seed by itself, in this process."""

    milliseconds: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    rejections: Counter[str] = field(default_factory=Counter)


def _survey(target: Target) -> _Survey:
    maker, survey = maker_for(target.game, target.recipe, changes=target.changes), _Survey()
    maker.make(0)
    for seed in range(target.seeds):
        start = time.process_time()
        output = maker.make(seed)
        survey.milliseconds.append(1000 * (time.process_time() - start))
        survey.rejections.update(output.rejections)
        if output.sound:
            survey.scores.append(output.sound.record.grade["score"])
    return survey


def _in_words(milliseconds: float, digits: int = 3) -> str:
    return f"{float(f'{milliseconds:.{digits}g}'):,g} ms"


def _rows(targets: Sequence[Target], scale: float) -> Iterator[list[str]]:
    for target in targets:
        survey = _survey(target)
        count = int(1000 * _SECONDS_A_RUN / mean(survey.milliseconds))
        # In turns, so that a slow spell of the machine falls on both.
        pairs = [
            (_our_milliseconds(target, count), _peer_milliseconds(target.peer) if target.peer else 0)
            for _ in range(REPEATS)
        ]
        ours, theirs = map(median, zip(*pairs, strict=True))
        most = theirs / target.times_faster if target.times_faster else scale * (target.budget or 0)
        yield [
            f"`{' '.join(target.arguments)}`",
            _in_words(ours),
            _in_words(most) + ", missed" * (ours > most) if most else "",
            f"`{target.peer[1]}` {theirs:.3g} ms" if target.peer else "",
            _in_words(quantiles(survey.milliseconds, n=1000)[-1], 2),
            f"{len(survey.scores) / (len(survey.scores) + survey.rejections.total()):.0%}",
            f"{target.seeds - len(survey.scores)} of {target.seeds:,}",
            f"{mean(survey.scores):,.0f}",
        ]


def main(games: Sequence[str] = ()) -> None:
    targets = [target for target in TARGETS if target.game in games or not games]
    for game in {target.game for target in targets}:
        cost_of([COMMAND, "compile", game])
    reference = min(_peer_milliseconds(_REFERENCE) for _ in range(REPEATS))
    print(f"\nSolo's `{_REFERENCE[1]}` costs {reference:.2f} ms here.")
    heads = [
        "Recipe",
        "CPU",
        "Target",
        "Tatham's",
        "Slowest in 1,000",
        "Yield",
        "Seeds that miss",
        "Mean score",
    ]
    print_table(heads, _rows(targets, reference / _REFERENCE_MILLISECONDS))


if __name__ == "__main__":
    main(sys.argv[1:])
