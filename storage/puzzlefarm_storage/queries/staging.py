"""The results of a range, in the form in which they are stored until admission."""

import time
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.batches import OnItem, ignore_item
from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.maker import Comparable, Maker, Screen
from puzzlefarm_storage.queries.fates import CANDIDATE, NO_PUZZLE, SCREENED

SeedResult = Sequence[Any]
"""A seed's rejections, and the values of a `Candidate` or a `Screened` if it made a sound puzzle.

Consecutive seeds that missed a filter share one result, which has two more items: how many they are, and
their nearest `Miss`. A long search then costs staging and admission next to nothing for each seed.
"""


class Screened(NamedTuple):
    """All that admission needs of a puzzle that cannot be banked, to tell which outcome it has."""

    duplicate_key: str
    seed: int | None
    share: str | None
    """It has no check, as the puzzle's id is never computed."""


class Staged(NamedTuple):
    """A range's results. Each `SeedResult` is an entry, and each column has an item for every entry.

    Admission holds the game's lock while it counts, and it can add up a column without a loop in Python.
    """

    fates: str
    seeds: list[int]
    tries: list[int]
    rejections: dict[str, list[int]]
    misses: list[Sequence[Any] | None]
    candidates: list[Sequence[Any]]
    """The values of a `Candidate` for each entry with that fate. This is not a column."""
    screened: list[Sequence[Any]]
    """The same for each `Screened` entry."""
    fingerprint: str = ""
    """The rules fingerprint that checked the puzzles."""
    epoch: int | None = None
    """If any were screened out, the game's epoch at that time. That holds only while the epoch lasts."""
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0

    @classmethod
    def of(cls, results: Sequence[SeedResult]) -> "Staged":
        """Arrange results in columns."""
        fates, tries, candidates, screened = [], [], [], []
        rejections: dict[str, list[int]] = {}
        for place, result in enumerate(results):
            counts, values = result[0], result[1]
            tries.append(sum(counts.values()) + bool(values))
            if not values:
                fates.append(NO_PUZZLE)
            elif len(values) == len(Screened._fields):
                fates.append(SCREENED)
                screened.append(values)
            else:
                fates.append(CANDIDATE)
                candidates.append(values)
            for outcome, count in counts.items():
                if outcome not in rejections:
                    rejections[outcome] = [0] * len(results)
                rejections[outcome][place] = count
        seeds = [result[2] if len(result) > 2 else 1 for result in results]
        misses = [result[3] if len(result) > 2 else None for result in results]
        return cls("".join(fates), seeds, tries, rejections, misses, candidates, screened)

    def packed(self) -> bytes:
        return to_json(tuple(self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Staged":
        values = from_json(packed, cache_strings="keys")
        if isinstance(values[0], str):
            return cls(*values)
        # Format 0003 staged a plain list of results.
        results, fingerprint, cpu_seconds, wall_seconds = values
        return cls.of(results)._replace(
            fingerprint=fingerprint, cpu_seconds=cpu_seconds, wall_seconds=wall_seconds
        )


def comparable(result: SeedResult) -> Comparable:
    """Return what an audit compares. Keys and traits are left out, as sound releases may differ in them."""
    rejections, values = result
    made = Candidate._make(values) if values else None
    return rejections, [made.puzzle, made.solution, made.grade] if made else None


def results_of(
    maker: Maker,
    seeds: range,
    on_item: OnItem = ignore_item,
    time_limit: float = inf,
    screen: Screen | None = None,
) -> list[SeedResult]:
    """Generate the seeds, or as many as fit in `time_limit` seconds. `on_item` is told each seed."""
    results: list[SeedResult] = []
    misses: list[Any] | None = None
    remaining, time_to_stop = iter(seeds), time.monotonic() + time_limit
    for outputs in maker.outputs(seeds, on_item, screen):
        for (rejections, sound, _, miss, screened), seed in zip(outputs, remaining, strict=False):
            if screened:
                results.append((rejections, (screened, seed, maker.share_code(seed))))
                misses = None
            elif miss is None:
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
