"""`puzzlefarm tune`: compares variants of a recipe on the same number of tries.

Every figure but CPU time is the same on any machine, and on any number of cores.
"""

import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from itertools import chain, product, repeat
from math import ceil, prod
from statistics import mean, median
from typing import Any

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.maker import Maker, maker_for
from puzzlefarm.engine.processes import start_pool_child, usable_cores
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.models import Json
from puzzlefarm.recipes import parse_value
from puzzlefarm.settings import Settings

MOST_VARIANTS = 200
_MOST_SEEDS_AT_ONCE = 20_000
_SHARES_A_CORE = 8

_SeedResult = tuple[dict[str, int], float | None, float]
"""A seed's rejections, its puzzle's score if it made one, and its CPU time."""


@dataclass
class Variant:
    """One combination of the varied values, with what its seeds have given so far."""

    values: Json
    maker: Maker
    seeds: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    cpu_seconds: float = 0.0

    @property
    def tries(self) -> int:
        return self.rejections.total() + len(self.scores)

    def count(self, result: _SeedResult, wanted: int) -> None:
        """Add a seed's result. One that would exceed the wanted tries adds only that share of its
        rejections.
        """
        rejections, score, cpu_seconds = result
        room, tries = wanted - self.tries, sum(rejections.values()) + (score is not None)
        self.seeds += 1
        if tries <= room:
            self.rejections.update(rejections)
            self.scores += [] if score is None else [score]
            self.cpu_seconds += cpu_seconds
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
        return {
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


def variants_of(
    game: str, recipe: str, settings: Settings, changes: Json, varied: Sequence[str]
) -> list[Variant]:
    """Return a variant for each combination of the values in `varied`, whose items read KEY=A,B,…"""
    choices = dict(map(_parse_choices, varied))
    if len(choices) < len(varied):
        raise BadInput("A key is varied twice. List all its values in one --vary.")
    if prod(map(len, choices.values())) > MOST_VARIANTS:
        raise BadInput(f"That makes more than {MOST_VARIANTS} variants. Vary fewer values.")
    combinations = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return [Variant(values, maker_for(game, recipe, settings, changes | values)) for values in combinations]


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
    makers, cores = [variant.maker for variant in variants], workers or usable_cores()
    # This runs before the fork, so that the children need not compile or load anything.
    take_sample(makers[0])
    pool = ProcessPoolExecutor(
        cores, multiprocessing.get_context("fork"), _start_child, (makers, os.getpid())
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


_makers: list[Maker] = []


def _start_child(makers: list[Maker], parent: int) -> None:
    _makers[:] = makers
    start_pool_child(parent)


def _run_seeds(place: int, seeds: range) -> list[_SeedResult]:
    results = []
    for seed in seeds:
        start = time.process_time()
        output = _makers[place].make(seed)
        score = output.sound.record.grade["score"] if output.sound else None
        results.append((output.rejections, score, time.process_time() - start))
    return results
