"""The results of a range, in the form in which they are stored until admission."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from puzzlefarm.engine.batches import OnItem, ignore_item
from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.maker import Comparable, Maker

SeedResult = tuple[dict[str, int], Sequence[Any] | None]
"""A seed's rejections, and the values of its `Candidate` if it made a sound puzzle."""


class Staged(NamedTuple):
    """A range's results, with the rules fingerprint that checked them and the time that they took."""

    results: list[SeedResult]
    """One result for each seed, in order."""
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


def results_of(maker: Maker, seeds: range, on_item: OnItem = ignore_item) -> Iterator[list[SeedResult]]:
    """Generate the seeds, and yield their results in batches. `on_item` is told the seed in progress."""
    remaining = iter(seeds)
    for outputs in maker.outputs(seeds, on_item):
        results: list[SeedResult] = []
        for (rejections, sound, _), seed in zip(outputs, remaining, strict=False):
            on_item(seed)
            results.append((rejections, tuple(candidate_of(maker.game, sound)) if sound else None))
        yield results
