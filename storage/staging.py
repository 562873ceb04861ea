"""What a worker hands in for a range, as it is kept until admission."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from puzzlefarm.admission import Candidate, candidate_of
from puzzlefarm.makers import Maker

SeedResult = tuple[dict[str, int], Sequence[Any] | None]
"""A seed's rejections, and the values of its `Candidate` if it made a sound puzzle."""


class Staged(NamedTuple):
    results: list[SeedResult]
    """One for each seed, in order."""
    fingerprint: str = ""
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0

    def packed(self) -> bytes:
        return to_json(tuple(self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Staged":
        return cls(*from_json(packed, cache_strings="keys"))


def results_digest(results: Sequence[SeedResult]) -> str:
    """A hash of what two workers must agree on. Keys and traits may differ between sound releases."""
    parts: list[object] = []
    for rejections, values in results:
        made = Candidate._make(values) if values else None
        parts += [sorted(rejections.items()), made and [made.puzzle, made.solution, made.grade]]
    return blake2b(to_json(parts), digest_size=8).hexdigest()


def result_of(maker: Maker, seed: int) -> SeedResult:
    harvest = maker.harvest(seed)
    return harvest.rejections, tuple(candidate_of(maker.game, harvest.sound)) if harvest.sound else None
