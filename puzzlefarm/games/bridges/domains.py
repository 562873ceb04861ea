"""What is known of each span: its fewest and its most bridges, with a log by which changes are undone."""

from typing import NamedTuple

from puzzlefarm.games.bridges.charts import NO_SPAN, SPAN_SLOTS, Chart, Counts
from puzzlefarm.games.bridges.model import MOST_SPANS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

MOST_CHANGES = 2 * MOST_SPANS
"""A range from 0 to 2 can narrow only twice."""
UNEXPLAINED = -1
"""The technique and the cause of a change that is given or supposed, or that the counter makes.
Also the cause of a technique that names none."""


class Change(NamedTuple):
    span: int
    was_low: int
    was_high: int
    technique: int
    cause: int
    """For counting, the island. For a crossing, the other span. For a what-if, the fault that it met."""


class Ranges(NamedTuple):
    low: Counts
    high: Counts
    log: Slots[Change]
    logged: Slots[int]
    """One slot: the length of the log."""
    doubt: Slots[int]
    """One slot: the sum of `high - low` over all spans."""


@inlined
def blank_ranges() -> Ranges:
    log = slots(MOST_CHANGES, Change(0, 0, 0, 0, 0))
    return Ranges(slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0), log, slots(1, 0), slots(1, 0))


@kernel
def open_ranges(chart: Chart, ranges: Ranges) -> None:
    """A span starts with room for two bridges, or for one if it ends at a 1."""
    ranges.low[NO_SPAN] = ranges.high[NO_SPAN] = ranges.logged[0] = ranges.doubt[0] = 0
    for span in range(chart.span_count):
        a, b = chart.spans[span]
        ranges.low[span] = 0
        ranges.high[span] = min(2, chart.islands[a].number, chart.islands[b].number)
        ranges.doubt[0] += ranges.high[span]


@kernel
def narrow(ranges: Ranges, span: int, low: int, high: int, technique: int, cause: int) -> None:
    """Keep the part of a span's range that lies from `low` to `high`. Some part must."""
    was_low, was_high = ranges.low[span], ranges.high[span]
    if low > was_low or high < was_high:
        low, high = max(low, was_low), min(high, was_high)
        ranges.low[span], ranges.high[span] = low, high
        ranges.log[ranges.logged[0]] = Change(span, was_low, was_high, technique, cause)
        ranges.logged[0] += 1
        ranges.doubt[0] -= was_high - high + low - was_low


@kernel
def undo(ranges: Ranges, mark: int) -> None:
    """Go back to when the log was `mark` long."""
    while ranges.logged[0] > mark:
        ranges.logged[0] -= 1
        span, low, high, _, _ = ranges.log[ranges.logged[0]]
        ranges.doubt[0] += high - ranges.high[span] + ranges.low[span] - low
        ranges.low[span], ranges.high[span] = low, high
