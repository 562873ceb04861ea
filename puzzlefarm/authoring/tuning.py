"""`puzzlefarm tune`: compares variants of a recipe on the same number of tries.

Every figure but CPU time is the same on any machine, and on any number of cores.
"""

import multiprocessing
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from itertools import chain, product, repeat
from math import ceil, prod
from statistics import mean, median
from typing import Any, NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.filters import Miss, all_features, features_of
from puzzlefarm.engine.maker import Maker, SeedOutput, maker_for
from puzzlefarm.engine.processes import start_pool_child, usable_cores
from puzzlefarm.engine.searching import nearer
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.features import Feature, Value
from puzzlefarm.models import Json
from puzzlefarm.recipes import parse_value
from puzzlefarm.settings import Settings

MOST_VARIANTS = 200
_MOST_SEEDS_AT_ONCE = 20_000
_SHARES_A_CORE = 8
_WARM_UP_SEEDS = 3


class _SeedResult(NamedTuple):
    rejections: dict[str, int]
    score: float | None
    """None if the seed made no puzzle."""
    cpu_seconds: float
    miss: Miss | None
    features: Json


@dataclass
class Variant:
    """One combination of the varied values, with what its seeds have given so far."""

    values: Json
    maker: Maker
    measures_features: bool = False
    seeds: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    cpu_seconds: float = 0.0
    nearest: Miss | None = None
    features: defaultdict[str, Counter[Value]] = field(default_factory=lambda: defaultdict(Counter))
    """For each feature, how many puzzles had each value."""

    @property
    def tries(self) -> int:
        return self.rejections.total() + len(self.scores)

    def count(self, result: _SeedResult, wanted: int) -> None:
        """Add a seed's result. One that would exceed the wanted tries adds only that share of its
        rejections.
        """
        rejections, score, cpu_seconds, miss, features = result
        room, tries = wanted - self.tries, sum(rejections.values()) + (score is not None)
        self.seeds += 1
        if tries <= room:
            self.rejections.update(rejections)
            self.scores += [] if score is None else [score]
            self.cpu_seconds += cpu_seconds
            self.nearest = nearer(self.nearest, miss)
            for name, value in features.items():
                self.features[name][value] += 1
        else:
            in_order = sorted(Counter(rejections).elements())
            self.rejections.update(in_order[place * len(in_order) // room] for place in range(room))
            self.cpu_seconds += cpu_seconds * room / tries

    def to_dict(self) -> Json:
        made, scores = len(self.scores), self.scores
        spread = (
            {"min": min(scores), "median": median(scores), "mean": mean(scores), "max": max(scores)}
            if made
            else None
        )
        result: Json = {
            "recipe": self.maker.definition.name,
            "values": self.values,
            "tries": self.tries,
            "made": made,
            "yield": outcomes.share(made, self.tries),
            "yield_interval": list(outcomes.wilson_interval(made, self.tries)),
            "rejections": outcomes.in_order(self.rejections),
            "commonest_rejection": outcomes.commonest_rejection(self.rejections),
            "cpu_seconds_per_puzzle": self.cpu_seconds / made if made else None,
            "score": spread,
        }
        if self.measures_features:
            result["features"] = {
                name: _spread(feature, self.features[name])
                for name, feature in features_of(self.maker.game).items()
            }
        return result


def _spread(feature: Feature, counts: Counter[Value]) -> list[Json]:
    """List the values with their counts. Numbers and ordered words rise, and other words get rarer."""
    ranks: dict[Value, int] = {word: rank for rank, word in enumerate(feature.words or ())}

    def place(value: Value) -> tuple[float, str]:
        if feature.words is None and not isinstance(value, str):
            return value, ""
        return ranks.get(value, -counts[value]), str(value)

    return [{"value": value, "count": counts[value]} for value in sorted(counts, key=place)]


def variants_of(
    game: str, recipe: str, settings: Settings, changes: Json, varied: Sequence[str], features: bool = False
) -> list[Variant]:
    """Return a variant for each combination of the values in `varied`, whose items read KEY=A,B,…"""
    choices = dict(map(_parse_choices, varied))
    if len(choices) < len(varied):
        raise BadInput("A key is varied twice. List all its values in one --vary.")
    if prod(map(len, choices.values())) > MOST_VARIANTS:
        raise BadInput(f"That makes more than {MOST_VARIANTS} variants. Vary fewer values.")
    combinations = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return [
        Variant(values, maker_for(game, recipe, settings, changes | values), features)
        for values in combinations
    ]


def _parse_choices(text: str) -> tuple[str, list[Any]]:
    key, _, listed = (part.strip() for part in text.partition("="))
    # The list is first read as one array, so that a value may hold commas of its own.
    values = parse_value(f"[{listed}]")
    if not isinstance(values, list):
        values = [parse_value(one.strip()) for one in listed.split(",") if one.strip()]
    if not key or not values:
        raise BadInput(f"{quoted(text)} is not KEY=A,B,…, as in width=7,8,9.")
    return key, values


def tune(variants: Sequence[Variant], tries: int, workers: int | None = None) -> Iterator[Variant]:
    """Run the variants one after another on all cores, and yield each when it has had its tries."""
    maker, cores = variants[0].maker, workers or usable_cores()
    # This runs before the fork, so that the children need not compile or load anything.
    take_sample(maker)
    if variants[0].measures_features:
        any(_features(maker, maker.make_unfiltered(seed)) for seed in range(_WARM_UP_SEEDS))
    pool = ProcessPoolExecutor(
        cores, multiprocessing.get_context("fork"), _start_child, (variants, os.getpid())
    )
    try:
        for place, variant in enumerate(variants):
            while (before := variant.tries) < tries:
                _run_more_seeds(pool, cores, place, variant, tries)
                if variant.tries == before:
                    raise AnswerIsNo(
                        "The game's seeds make no tries. `puzzlefarm conform` says what it must do."
                    )
            yield variant
    except BrokenProcessPool:
        raise AnswerIsNo("A seed killed its process. `puzzlefarm run` would name it.") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _run_more_seeds(pool: Executor, cores: int, place: int, variant: Variant, tries: int) -> None:
    needed = ceil((tries - variant.tries) * variant.seeds / variant.tries) if variant.tries else cores
    # The first few seeds say little about how many tries a seed takes.
    seeds = range(variant.seeds, variant.seeds + min(needed, 10 * variant.seeds + cores, _MOST_SEEDS_AT_ONCE))
    size = ceil(len(seeds) / (cores * _SHARES_A_CORE))
    shares = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    for result in chain.from_iterable(pool.map(_run_seeds, repeat(place), shares)):
        if variant.tries < tries:
            variant.count(result, tries)


_variants: list[Variant] = []


def _start_child(variants: Sequence[Variant], parent: int) -> None:
    _variants[:] = variants
    start_pool_child(parent)


def _run_seeds(place: int, seeds: range) -> list[_SeedResult]:
    variant, results = _variants[place], []
    for seed in seeds:
        start = time.process_time()
        output = variant.maker.make(seed)
        cpu_seconds = time.process_time() - start
        score = output.sound.record.grade["score"] if output.sound else None
        features = _features(variant.maker, output) if variant.measures_features else {}
        results.append(_SeedResult(output.rejections, score, cpu_seconds, output.miss, features))
    return results


def _features(maker: Maker, output: SeedOutput) -> Json:
    sound = output.sound
    return all_features(maker.game, sound.puzzle, sound.solution, sound.record.grade) if sound else {}
