"""Exports Prometheus metrics, whose names all start with `puzzlefarm_`.

Every value is read from the bank, so the metrics agree with the reports and survive restarts.
"""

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
from puzzlefarm_jobs.reports.capacity import Capacity, Limit
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.status import Status, read_admission_seconds
from puzzlefarm_jobs.reports.workers import WorkerState
from puzzlefarm_jobs.reverification.report import awaiting_a_check
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_monitoring.upkeep import Upkeep
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import forecast_of
from puzzlefarm_storage.queries.tallies import DURATION_BOUNDS, Recent
from puzzlefarm_storage.tables import GameRow, JobState, PuzzleState, ReverificationState, Tally

_RECIPE = ["game", "recipe"]
_COLLECTION = ["game", "collection"]
# These counters are exported from zero, because `rate` misses the first rise of one that starts higher.
# A game's own rejections are not known in advance, so the recording rules handle that case too.
_NO_TRIES = dict.fromkeys((*outcomes.SOUND, outcomes.FAILED_CHECK, outcomes.CRASHED), 0)


def exposition(bank: Bank, settings: Settings | None = None) -> bytes:
    """Return all metrics in Prometheus's text format."""
    return generate_latest(BankCollector(bank, settings or Settings()))


class BankCollector(Collector):
    """Reads the bank afresh for each scrape."""

    def __init__(self, bank: Bank, settings: Settings) -> None:
        self._bank, self._settings = bank, settings

    def collect(self) -> Iterator[Metric]:
        health = read_health(self._bank, self._settings)
        status, totals, collections = health.status, health.totals, health.collections
        yield _findings(health.findings)
        yield from _recipe_metrics(totals.tallies)
        yield from _job_and_forecast_metrics(totals.tallies, status, self._settings)
        yield from _search_metrics(totals.tallies, status)
        yield _by_state("ranges", "Ranges that are not admitted yet.", totals.ranges)
        workers = dict.fromkeys(WorkerState, 0) | Counter(worker.state for worker in status.workers)
        yield _by_state("workers", "Workers that the bank knows.", workers)
        yield from _capacity_metrics(status.capacity)
        yield _admission_seconds(read_admission_seconds(self._bank))
        yield _range_durations(totals.games)
        yield from _audit_metrics(totals.games, status)
        yield from _collection_metrics(collections)
        yield from _reverification_metrics(totals.games, status, collections)


def _gauge(name: str, meaning: str, labels: Sequence[str]) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"puzzlefarm_{name}", meaning, labels=labels)


def _counter(name: str, meaning: str, labels: Sequence[str]) -> CounterMetricFamily:
    return CounterMetricFamily(f"puzzlefarm_{name}", meaning, labels=labels)


def _findings(findings: Sequence[HealthFinding]) -> Metric:
    family = _gauge("finding", "1 for each thing that is wrong or worth knowing.", [])
    for finding in findings:
        family.add_sample(family.name, {**finding.labels, **finding.to_dict()}, 1)
    return family


def _recipe_metrics(tallies: list[Tally]) -> Iterator[Metric]:
    tries = _counter("tries", "Tries, by outcome.", [*_RECIPE, "outcome"])
    cpu = _counter("cpu_seconds", "CPU time spent on counted seeds.", _RECIPE)
    yields = _gauge("yield_ratio", "Share of recent tries that made a sound puzzle.", _RECIPE)
    acceptance = _gauge("acceptance_ratio", "Share of recent tries that were banked.", _RECIPE)
    puzzles = _gauge("puzzles", "Puzzles in the bank.", [*_RECIPE, "state"])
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


def _job_and_forecast_metrics(tallies: list[Tally], status: Status, settings: Settings) -> Iterator[Metric]:
    jobs = _gauge("jobs", "Jobs that have not ended.", [*_RECIPE, "state"])
    idle = _gauge("job_idle_seconds", "Time since an active job last moved.", _RECIPE)
    holds = _gauge("forecast_puzzles", "How many more it banks before it runs dry.", _RECIPE)
    bounds = _gauge("forecast_range_puzzles", "The ends of that forecast's range.", [*_RECIPE, "bound"])
    unreachable = _gauge("quota_out_of_reach", "1 if an active job's quota looks out of reach.", _RECIPE)
    for tally in (tally for tally in tallies if tally.definition):
        labels = [tally.game, tally.recipe]
        own = status.jobs_of(tally)
        for state in UNENDED:
            jobs.add_metric([*labels, state], sum(report.job.state == state for report in own))
        if active := [report for report in own if report.job.state in ACTIVE]:
            last_moved = max(report.job.active_at for report in active)
            idle.add_metric(labels, max(0, status.processes.time - last_moved))
        unreachable.add_metric(labels, any(report.warning for report in active))
        forecast = forecast_of(tally)
        if forecast and (more := forecast.holds(settings.dry_share)) < inf:
            holds.add_metric(labels, round(more))
            for bound, count in zip(("low", "high"), forecast.holds_between(settings.dry_share), strict=True):
                bounds.add_metric([*labels, bound], round(count))
    yield from (jobs, idle, holds, bounds, unreachable)


def _search_metrics(tallies: list[Tally], status: Status) -> Iterator[Metric]:
    seeds = _counter("search_seeds", "Seeds that a filtered recipe has searched.", _RECIPE)
    matches = _counter("search_matches", "Seeds that matched, whether or not they were banked.", _RECIPE)
    one_in = _gauge("search_rarity_seeds", "The N of 1 match in N seeds.", _RECIPE)
    bounds = _gauge("search_rarity_range_seeds", "The ends of its 95% interval.", [*_RECIPE, "bound"])
    nearest = _gauge("search_nearest", "1 for the latest job's nearest miss.", [*_RECIPE, "feature", "value"])
    stock = _gauge("search_stock_puzzles", "Other recipes' puzzles that count for its quota.", _RECIPE)
    left = _gauge("search_left_seconds", "Estimated time until the running job ends.", _RECIPE)
    cpu_left = _gauge("search_cpu_left_seconds", "Estimated CPU time until it ends.", _RECIPE)
    for tally in tallies:
        if (rarity := status.rarity_of(tally)) is None:
            continue
        labels, reports = [tally.game, tally.recipe], status.jobs_of(tally)
        seeds.add_metric(labels, rarity.seeds)
        matches.add_metric(labels, rarity.matches)
        if rarity.one_in:
            one_in.add_metric(labels, rarity.one_in)
        for bound, value in zip(("low", "high"), rarity.interval, strict=True):
            if value and rarity.seeds:
                bounds.add_metric([*labels, bound], value)
        if not reports:
            continue
        latest = max(reports, key=lambda one: (one.job.state == JobState.RUNNING, one.job.active_at))
        stock.add_metric(labels, latest.job.stock)
        if latest.search and (miss := latest.search.nearest):
            nearest.add_metric([*labels, miss.feature, str(miss.value)], 1)
        for family, seconds in ((left, latest.seconds_left), (cpu_left, latest.cpu_seconds_left)):
            if seconds is not None and not latest.has_ended:
                family.add_metric(labels, seconds)
    yield from (seeds, matches, one_in, bounds, nearest, stock, left, cpu_left)


def _by_state(name: str, meaning: str, counts: Mapping[Any, int]) -> Metric:
    family = _gauge(name, meaning, ["state"])
    for state, count in counts.items():
        family.add_metric([str(state)], count)
    return family


def _capacity_metrics(capacity: Capacity) -> Iterator[Metric]:
    cores = _gauge("cores", "Cores of the workers that take work.", [])
    cores.add_metric([], capacity.cores)
    usable = _gauge("usable_cores", "Cores that the open work could use, for an autoscaler to follow.", [])
    usable.add_metric([], capacity.usable_cores)
    limits = _gauge("limit", "1 for what now limits the farm, and 0 for the others.", ["limit"])
    for limit in Limit:
        limits.add_metric([limit], limit == capacity.limit)
    yield from (cores, usable, limits)


def _admission_seconds(by_game: Mapping[str, float]) -> Metric:
    family = _counter("admission_seconds", "Time for which admission held the game's lock.", ["game"])
    for game, seconds in sorted(by_game.items()):
        family.add_metric([game], seconds)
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


def _audit_metrics(games: list[GameRow], status: Status) -> Iterator[Metric]:
    audits = _counter("audits", "Ranges that a second worker made again in part.", ["game", "result"])
    for game in games:
        for result in (AGREED, DISAGREED):
            audits.add_metric([game.name, result], game.audits.get(result, 0))
    pairs = _gauge("disagreements", "Failed audits that no operator has dealt with.", ["author", "auditor"])
    for pair, count in Counter((found.author, found.auditor) for found in status.disagreements).items():
        pairs.add_metric(pair, count)
    yield from (audits, pairs)


def _collection_metrics(collections: Sequence[Upkeep]) -> Iterator[Metric]:
    puzzles = _gauge("collection_puzzles", "Puzzles in a ladder or a calendar.", _COLLECTION)
    repairs = _gauge(
        "collection_repairs_due",
        "Levels, and puzzles of dates from today on, that a repair would replace.",
        [*_COLLECTION, "fault"],
    )
    days = _gauge(
        "daily_days_left",
        "Days from today up to the first date that is missing or quarantined.",
        ["calendar"],
    )
    for one in collections:
        labels = [one.outline.row.game, one.outline.row.name]
        puzzles.add_metric(labels, len(one.outline.slots))
        repairs.add_metric([*labels, PuzzleState.QUARANTINED], len(one.repairable))
        if one.days_left is None:
            repairs.add_metric([*labels, OUT_OF_ORDER], len(one.out_of_order))
        else:
            days.add_metric([one.outline.row.name], one.days_left)
    yield from (puzzles, repairs, days)


def _reverification_metrics(
    games: list[GameRow], status: Status, collections: Sequence[Upkeep]
) -> Iterator[Metric]:
    success = _gauge(
        "reverify_last_success_timestamp_seconds",
        "When a re-verification last ended well. 0 if none has.",
        ["game"],
    )
    awaiting = _gauge(
        "reverify_awaiting_puzzles", "Puzzles whose rules fingerprint is not this process's.", ["game"]
    )
    held = _gauge("reverify_held_back", "1 if the last re-verification was held back.", ["game"])
    results = _counter("reverify_results", "Re-verified puzzles, by result.", ["game", "result"])
    latest = (report.row for report in status.reverifications)
    held_games = {one.game for one in latest if one.state == ReverificationState.HELD}
    for game in games:
        success.add_metric([game.name], game.reverified_at or 0)
        held.add_metric([game.name], game.name in held_games)
        if (count := awaiting_a_check(game, (one.outline for one in collections))) is not None:
            awaiting.add_metric([game.name], count)
        for result in RESULTS:
            results.add_metric([game.name, result], game.results.get(result, 0))
    yield from (success, awaiting, held, results)
