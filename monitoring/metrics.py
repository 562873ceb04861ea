"""Prometheus metrics. All are read from the bank, so they agree with the reports and outlive any process."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from storage.audits import AGREED, DISAGREED, open_disagreements
from storage.bank import Bank
from storage.tables import Disagreement, GameRow, PuzzleState, Tally
from storage.tallies import DURATION_BOUNDS, Recent, read_totals
from storage.worker_reports import WorkerState, read_workers

_RECIPE = ["game", "recipe"]


def exposition(bank: Bank) -> bytes:
    return generate_latest(BankCollector(bank))


class BankCollector(Collector):
    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def collect(self) -> Iterator[Metric]:
        totals = read_totals(self._bank)
        yield from _recipe_metrics(totals.tallies)
        yield _by_state("puzzlefarm_ranges", "Ranges that are not admitted yet.", totals.ranges)
        workers = dict.fromkeys(WorkerState, 0) | Counter(worker.state for worker in read_workers(self._bank))
        yield _by_state("puzzlefarm_workers", "Workers that the bank knows.", workers)
        yield _range_durations(totals.games)
        yield from _audit_metrics(totals.games, open_disagreements(self._bank))


def _recipe_metrics(tallies: list[Tally]) -> Iterator[Metric]:
    tries = CounterMetricFamily("puzzlefarm_tries", "Tries, by outcome.", labels=[*_RECIPE, "outcome"])
    cpu = CounterMetricFamily("puzzlefarm_cpu_seconds", "CPU time spent on counted seeds.", labels=_RECIPE)
    yields = GaugeMetricFamily(
        "puzzlefarm_yield_ratio", "Share of recent tries that made a sound puzzle.", labels=_RECIPE
    )
    acceptance = GaugeMetricFamily(
        "puzzlefarm_acceptance_ratio", "Share of recent tries that were banked.", labels=_RECIPE
    )
    puzzles = GaugeMetricFamily("puzzlefarm_puzzles", "Puzzles in the bank.", labels=[*_RECIPE, "state"])
    for tally in tallies:
        labels = [tally.game, tally.recipe]
        for outcome, count in sorted(tally.outcomes.items()):
            tries.add_metric([*labels, outcome], count)
        cpu.add_metric(labels, tally.cpu_seconds)
        recent_tries, made, accepted = Recent(tally.recent).totals()
        if recent_tries:
            yields.add_metric(labels, made / recent_tries)
            acceptance.add_metric(labels, accepted / recent_tries)
        puzzles.add_metric([*labels, PuzzleState.LIVE], tally.live)
        puzzles.add_metric([*labels, PuzzleState.QUARANTINED], tally.quarantined)
    yield from (tries, cpu, yields, acceptance, puzzles)


def _by_state(name: str, meaning: str, counts: Mapping[Any, int]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=["state"])
    for state, count in counts.items():
        family.add_metric([str(state)], count)
    return family


def _range_durations(games: list[GameRow]) -> Metric:
    family = HistogramMetricFamily(
        "puzzlefarm_range_duration_seconds", "How long a worker took over a range.", labels=["game"]
    )
    bounds = [*map(floatToGoString, DURATION_BOUNDS), "+Inf"]
    for game in games:
        if game.range_counts:
            buckets = list(zip(bounds, accumulate(game.range_counts), strict=True))
            family.add_metric([game.name], buckets, game.range_seconds)
    return family


def _audit_metrics(games: list[GameRow], disagreements: Sequence[Disagreement]) -> Iterator[Metric]:
    audits = CounterMetricFamily(
        "puzzlefarm_audits", "Ranges that a second worker made again in part.", labels=["game", "result"]
    )
    for game in games:
        for result in (AGREED, DISAGREED):
            audits.add_metric([game.name, result], game.audits.get(result, 0))
    pairs = GaugeMetricFamily(
        "puzzlefarm_disagreements",
        "Failed audits that no operator has dealt with.",
        labels=["author", "auditor"],
    )
    for pair, count in Counter((found.author, found.auditor) for found in disagreements).items():
        pairs.add_metric(pair, count)
    yield from (audits, pairs)
