"""A seed's failed tries. Its kernel counts them by the number of their outcome, and reports name them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Tally = NDArray[np.int64]
"""A count for each of a game's outcomes."""


def blank_tally(outcomes: Sequence[str]) -> Tally:
    return np.zeros(len(outcomes), np.int64)


def rejections_in(tally: Tally, outcomes: Sequence[str]) -> dict[str, int]:
    counts = tally.tolist()
    if not any(counts):  # Most seeds of an easy recipe pass at their first try.
        return {}
    return {name: count for name, count in zip(outcomes, counts, strict=True) if count}
