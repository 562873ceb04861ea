"""Searches seeds in this process for the puzzles of a filtered recipe, as `generate` does."""

import logging
from collections.abc import Iterator
from itertools import chain
from time import monotonic

from puzzlefarm.engine.filters import Miss
from puzzlefarm.engine.maker import Maker, SeedOutput
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.records import Record
from puzzlefarm.seeds import CODE_LENGTH, DIGITS

log = logging.getLogger(__name__)

MOST_SEEDS = 100_000
MOST_SECONDS = 60
_QUIET_SECONDS = 3
_CODES = len(DIGITS) ** CODE_LENGTH


def matches_in(maker: Maker, seeds: range) -> Iterator[Record]:
    """Yield the record of each seed that matches. Raise `AnswerIsNo` at the end if none did."""
    nearest, found = None, False
    for seed, output in _outputs(maker, seeds):
        nearest = nearer(nearest, output.miss)
        if output.sound or output.off_level:
            found = True
            yield maker.record_of(seed, output)
    if not found:
        raise AnswerIsNo(f"No seed in {seeds.start}:{seeds.stop} matches. {nearest_in_words(nearest)}")


def first_match(maker: Maker, fresh_seed: int) -> Iterator[Record]:
    """Yield the first match from about this seed on. Raise `AnswerIsNo` if none comes within the limits."""
    # The whole search stays among the seeds that have a six-character code.
    start = min(fresh_seed, _CODES - MOST_SEEDS)
    nearest, began, is_quiet = None, monotonic(), True
    for seed, output in _outputs(maker, range(start, start + MOST_SEEDS)):
        if output.sound:
            yield output.sound.record
            return
        nearest = nearer(nearest, output.miss)
        if seed == start:
            # The first seed may have had to wait for the compiler.
            began = monotonic()
        if (elapsed := monotonic() - began) > MOST_SECONDS:
            break
        if is_quiet and elapsed > _QUIET_SECONDS:
            is_quiet = False
            log.info("Searching up to %s seeds, for at most %d s.", f"{MOST_SEEDS:,}", MOST_SECONDS)
    raise AnswerIsNo(
        f"None of {seed - start + 1:,} seeds matches. {nearest_in_words(nearest)} "
        "`puzzlefarm run` with the same recipe and --count 1 searches further, on all cores."
    )


def nearer(nearest: Miss | None, miss: Miss | None) -> Miss | None:
    return miss if miss and miss.is_nearer_than(nearest) else nearest


def nearest_in_words(nearest: Miss | None) -> str:
    if nearest is None:
        return "The recipe made no puzzle to test."
    return f"The nearest miss had {nearest.feature}={nearest.value}."


def _outputs(maker: Maker, seeds: range) -> Iterator[tuple[int, SeedOutput]]:
    return zip(seeds, chain.from_iterable(maker.outputs(seeds)), strict=True)
