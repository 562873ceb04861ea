"""What a worker hands in for a range, as it is kept until admission."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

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
