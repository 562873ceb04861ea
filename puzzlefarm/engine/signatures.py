"""Computes a recipe's signature, which is a hash of what a few fixed seeds make.

A job stores the signature, and a worker must reproduce it before it gets any of the job's seeds. That
keeps out a worker whose code would make different puzzles.
"""

import json
import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from statistics import mean

from puzzlefarm.engine.compile_manifests import compile_lock
from puzzlefarm.engine.dedupe import candidate_of, warm_up
from puzzlefarm.engine.maker import Comparable, Maker, SeedOutput
from puzzlefarm.engine.outcomes import CRASHED

log = logging.getLogger(__name__)

# These lie far from the seeds that jobs, codes and dates use, so a crash on one of those does not stop
# the whole job from starting.
_SEEDS = range(1 << 62, (1 << 62) + 12)
_ENOUGH_TRIES = 1000


@dataclass(frozen=True)
class Sample:
    signature: str
    seed_seconds: float
    """A first estimate of a seed's CPU time."""
    seed_wall_seconds: float
    """The same by the clock, by which a job's first ranges are sized."""


def take_sample(maker: Maker) -> Sample:
    """Run the signature's seeds. This also compiles every kernel that the recipe's jobs will need."""
    outputs: list[SeedOutput] = []
    seconds: list[tuple[float, float]] = []
    with compile_lock(maker.game, maker.definition.base):
        for seed in _SEEDS:
            cpu, clock = time.process_time(), time.perf_counter()
            outputs.append(_make_or_crash(maker, seed))
            seconds.append((time.process_time() - cpu, time.perf_counter() - clock))
            if sum(sum(output.rejections.values()) for output in outputs) >= _ENOUGH_TRIES:
                break
        pairs = list(zip(_SEEDS, outputs, strict=False))
        digest = digest_of(maker.comparable(seed, output) for seed, output in pairs)
        puzzles = (maker.make_unfiltered(seed) if output.miss else output for seed, output in pairs)
        if sound := next((output.sound for output in puzzles if output.sound), None):
            warm_up(maker.game, maker.rules, candidate_of(maker.game, sound))
    definition = {"name": maker.definition.name, **maker.definition.to_dict()}
    signature = _digest([maker.game.about.name, definition, digest])
    # The first seed pays for loading the kernels.
    return Sample(signature, *map(mean, zip(*(seconds[1:] or seconds), strict=True)))


def _make_or_crash(maker: Maker, seed: int) -> SeedOutput:
    """Count an error as a crashed seed, so that a game which fails on some seeds can still be run."""
    try:
        return maker.make(seed)
    except Exception as error:
        log.error("Seed %d of %s raised %r.", seed, maker.definition.name, error)
        return SeedOutput({CRASHED: 1}, None)


def digest_of(outputs: Iterable[Comparable]) -> str:
    """Hash what some seeds gave, for a signature or an audit. Stored signatures depend on these bytes."""
    return _digest([part for output in outputs for part in output])


def _digest(value: object) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
