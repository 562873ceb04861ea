"""Counts of a seed's failed tries. A kernel counts them by outcome number, and reports need them by name.

Example:
    >>> outcomes = ("too-easy", "many-solutions")
    >>> tally = blank_tally(outcomes)
    >>> tally[1] += 3
    >>> rejections_in(tally, outcomes)
    {'many-solutions': 3}
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Tally = NDArray[np.int64]
"""A count for each of a game's outcomes."""


def blank_tally(outcomes: Sequence[str]) -> Tally:
    """Return a count of zero for each of `outcomes`, for a kernel to add to."""
    return np.zeros(len(outcomes), np.int64)


def rejections_in(tally: Tally, outcomes: Sequence[str]) -> dict[str, int]:
    """Return the counts in `tally` that are not zero, keyed by their names in `outcomes`."""
    counts = tally.tolist()
    if not any(counts):  # Most seeds of an easy recipe pass at their first try.
        return {}
    return {outcomes[place]: count for place, count in enumerate(counts) if count}
