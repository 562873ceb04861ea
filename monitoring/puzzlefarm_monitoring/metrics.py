"""Prometheus metrics. All are read from the bank, so they agree with the reports and outlive any process."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import inf
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm.engine.recheck import RESULTS
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.audits import AGREED, DISAGREED
from puzzlefarm_jobs.generation.lifecycle import ACTIVE, UNENDED
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reports.workers import WorkerState
from puzzlefarm_jobs.reverification.report import awaiting_a_check
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_monitoring.upkeep import Upkeep
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import forecast_of
from puzzlefarm_storage.queries.tallies import DURATION_BOUNDS, Recent
from puzzlefarm_storage.tables import (
    Disagreement,
    GameRow,
    PuzzleState,
    Reverification,
    ReverificationState,
    Tally,
)

_RECIPE = ["game", "recipe"]
_COLLECTION = ["game", "collection"]
# A counter that starts above zero hides its first rise from `rate`. A game's own rejections are not known
# in advance, so the recording rules allow for that too.
_NO_TRIES = dict.fromkeys((*outcomes.SOUND, outcomes.FAILED_CHECK, outcomes.CRASHED), 0)


def exposition(bank: Bank, settings: Settings | None = None) -> bytes:
    return generate_latest(BankCollector(bank, settings or Settings()))


class BankCollector(Collector):
    def __init__(self, bank: Bank, settings: Settings) -> None:
        self._bank = bank
        self._settings = settings

    def collect(self) -> Iterator[Metric]:
        health = read_health(self._bank, self._settings)
        status, totals, collections = health.status, health.totals, health.collections
        yield _findings(health.findings)
        yield from _recipe_metrics(totals.tallies)
        yield from _outlook_metrics(totals.tallies, status.jobs, status.processes.time, self._settings)
        yield _by_state("puzzlefarm_ranges", "Ranges that are not admitted yet.", totals.ranges)
        workers = dict.fromkeys(WorkerState, 0) | Counter(worker.state for worker in status.workers)
        yield _by_state("puzzlefarm_workers", "Workers that the bank knows.", workers)
        yield _range_durations(totals.games)
        yield from _audit_metrics(totals.games, status.disagreements)
        yield from _collection_metrics(collections)
        latest = [report.row for report in status.reverifications]
        yield from _reverification_metrics(totals.games, latest, collections)


def _findings(findings: Sequence[HealthFinding]) -> Metric:
    family = GaugeMetricFamily("puzzlefarm_finding", "1 for each thing that is wrong or worth knowing.")
    for finding in findings:
        family.add_sample(family.name, {**finding.labels, **finding.to_dict()}, 1)
    return family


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
        for outcome, count in sorted((_NO_TRIES | tally.outcomes).items()):
            tries.add_metric([*labels, outcome], count)
        cpu.add_metric(labels, tally.cpu_seconds)
        recent_tries, made, accepted = Recent(tally.recent).totals()
        if recent_tries:
            yields.add_metric(labels, made / recent_tries)
            acceptance.add_metric(labels, accepted / recent_tries)
        puzzles.add_metric([*labels, PuzzleState.LIVE], tally.live)
        puzzles.add_metric([*labels, PuzzleState.QUARANTINED], tally.quarantined)
    yield from (tries, cpu, yields, acceptance, puzzles)


def _outlook_metrics(
    tallies: list[Tally], reports: list[JobReport], now: float, settings: Settings
) -> Iterator[Metric]:
    jobs = GaugeMetricFamily("puzzlefarm_jobs", "Jobs that have not ended.", labels=[*_RECIPE, "state"])
    idle = GaugeMetricFamily(
        "puzzlefarm_job_idle_seconds", "Time since an active job last moved.", labels=_RECIPE
    )
    holds = GaugeMetricFamily(
        "puzzlefarm_forecast_puzzles", "How many more it banks before it runs dry.", labels=_RECIPE
    )
    bounds = GaugeMetricFamily(
        "puzzlefarm_forecast_range_puzzles", "The ends of that forecast's range.", labels=[*_RECIPE, "bound"]
    )
    unreachable = GaugeMetricFamily(
        "puzzlefarm_quota_out_of_reach", "1 if an active job's quota looks out of reach.", labels=_RECIPE
    )
    for tally in (tally for tally in tallies if tally.definition):
        labels = [tally.game, tally.recipe]
        own = [report for report in reports if [report.job.game, report.job.recipe] == labels]
        for state in UNENDED:
            jobs.add_metric([*labels, state], sum(report.job.state == state for report in own))
        if active := [report for report in own if report.job.state in ACTIVE]:
            idle.add_metric(labels, max(0, now - max(report.job.active_at for report in active)))
        unreachable.add_metric(labels, any(report.warning for report in active))
        forecast = forecast_of(tally)
        if forecast and (more := forecast.holds(settings.dry_share)) < inf:
            holds.add_metric(labels, round(more))
            for bound, count in zip(("low", "high"), forecast.holds_between(settings.dry_share), strict=True):
                bounds.add_metric([*labels, bound], round(count))
    yield from (jobs, idle, holds, bounds, unreachable)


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
        buckets = list(zip(bounds, accumulate(game.range_counts or [0] * len(bounds)), strict=True))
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


def _collection_metrics(collections: Sequence[Upkeep]) -> Iterator[Metric]:
    puzzles = GaugeMetricFamily(
        "puzzlefarm_collection_puzzles", "Puzzles in a ladder or a calendar.", labels=_COLLECTION
    )
    repairs = GaugeMetricFamily(
        "puzzlefarm_collection_repairs_due",
        "Levels, and puzzles of dates from today on, that a repair would replace.",
        labels=[*_COLLECTION, "fault"],
    )
    days = GaugeMetricFamily(
        "puzzlefarm_daily_days_left",
        "Days from today up to the first date that is missing or quarantined.",
        labels=["calendar"],
    )
    for one in collections:
        labels = [one.outline.row.game, one.outline.row.name]
        puzzles.add_metric(labels, len(one.outline.slots))
        repairs.add_metric([*labels, PuzzleState.QUARANTINED], len(one.quarantined))
        if one.days_left is None:
            repairs.add_metric([*labels, OUT_OF_ORDER], len(one.out_of_order))
        else:
            days.add_metric([one.outline.row.name], one.days_left)
    yield from (puzzles, repairs, days)


def _reverification_metrics(
    games: list[GameRow], latest: Sequence[Reverification], collections: Sequence[Upkeep]
) -> Iterator[Metric]:
    def gauge(name: str, meaning: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(f"puzzlefarm_reverify_{name}", meaning, labels=["game"])

    success = gauge(
        "last_success_timestamp_seconds", "When a re-verification last ended well. 0 if none has."
    )
    awaiting = gauge("awaiting_puzzles", "Puzzles whose rules fingerprint is not this process's.")
    held = gauge("held_back", "1 if the last re-verification was held back.")
    results = CounterMetricFamily(
        "puzzlefarm_reverify_results", "Re-verified puzzles, by result.", labels=["game", "result"]
    )
    held_games = {one.game for one in latest if one.state == ReverificationState.HELD}
    for game in games:
        success.add_metric([game.name], game.reverified_at or 0)
        held.add_metric([game.name], game.name in held_games)
        if (count := awaiting_a_check(game, (one.outline for one in collections))) is not None:
            awaiting.add_metric([game.name], count)
        for result in RESULTS:
            results.add_metric([game.name, result], game.results.get(result, 0))
    yield from (success, awaiting, held, results)
