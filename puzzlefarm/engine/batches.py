"""Work in small batches, one step at a time for the whole batch.

That is a fifth faster than taking each item through all the steps, as the processor's caches and its
guesses at branches stay with one piece of code.
"""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

ItemT = TypeVar("ItemT")

Noting = Callable[[int], object]
"""Is told the seed or the puzzle's number before each step, so that a crash can be laid at the right door."""

_LARGEST = 16
_LONGEST_SECONDS = 0.01


def unnoted(number: int) -> None:
    pass


def batches_of(items: Iterable[ItemT]) -> Iterator[list[ItemT]]:
    """A batch shrinks where its items are slow to make or to use, so that no result waits long."""
    batch: list[ItemT] = []
    size, started = 1, monotonic()
    for item in items:
        batch.append(item)
        if len(batch) >= size or monotonic() - started > _LONGEST_SECONDS:
            yield batch
            ended = monotonic()
            size = min(2 * size, _LARGEST) if ended - started < _LONGEST_SECONDS else max(len(batch) // 2, 1)
            batch, started = [], ended
    if batch:
        yield batch
