"""The results of a range, in the form in which they are stored until admission."""

import time
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.batches import OnItem, ignore_item
from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.maker import Comparable, Maker

SeedResult = Sequence[Any]
"""A seed's rejections, and the values of its `Candidate` if it made a sound puzzle.

Consecutive seeds that missed a filter share one result, which has two more items: how many they are, and
their nearest `Miss`. A long search then costs staging and admission next to nothing for each seed.
"""


def seeds_in(results: Sequence[SeedResult]) -> int:
    return sum(result[2] if len(result) > 2 else 1 for result in results)


class Staged(NamedTuple):
    """A range's results, with the rules fingerprint that checked them and the time that they took."""

    results: list[SeedResult]
    """The results of its seeds, in order."""
    fingerprint: str = ""
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0

    def packed(self) -> bytes:
        return to_json(tuple(self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Staged":
        return cls(*from_json(packed, cache_strings="keys"))


def comparable(result: SeedResult) -> Comparable:
    """Return what an audit compares. Keys and traits are left out, as sound releases may differ in them."""
    rejections, values = result
    made = Candidate._make(values) if values else None
    return rejections, [made.puzzle, made.solution, made.grade] if made else None


def results_of(
    maker: Maker, seeds: range, on_item: OnItem = ignore_item, time_to_stop: float = inf
) -> list[SeedResult]:
    """Generate the seeds, or as many as fit before `time_to_stop`. `on_item` is told the seed in progress."""
    results: list[SeedResult] = []
    misses: list[Any] | None = None
    remaining = iter(seeds)
    for outputs in maker.outputs(seeds, on_item):
        for (rejections, sound, _, miss), seed in zip(outputs, remaining, strict=False):
            if miss is None:
                on_item(seed)
                results.append((rejections, tuple(candidate_of(maker.game, sound)) if sound else None))
                misses = None
            elif misses is None:
                results.append(misses := [rejections, None, 1, miss])
            else:
                outcomes.add(misses[0], rejections)
                misses[2] += 1
                if miss.is_nearer_than(misses[3]):
                    misses[3] = miss
        if time.monotonic() > time_to_stop:
            break
    return results
