"""Each span's domain, which is the interval of bridge counts still possible, with a log for backtracking.

span   0  1  2        log: (span 1 was 0..2), (span 2 was 0..1)
low    0  1  0
high   2  2  0        A checkpoint is a length of the log, to which `undo` can return.
"""

from typing import NamedTuple

from puzzlefarm.games.bridges.graph import NO_SPAN, SIDES, SPAN_SLOTS, Counts, Graph
from puzzlefarm.games.bridges.model import MOST_SPANS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.slots import Slots, slots

MOST_CHANGES = 2 * MOST_SPANS
"""A domain of 0 to 2 can be narrowed only twice."""
UNEXPLAINED = -1
"""The technique of a change that is given, supposed, or made by the counter."""


class Change(NamedTuple):
    span: int
    was_low: int
    was_high: int
    technique: int


class Domains(NamedTuple):
    low: Counts
    high: Counts
    log: Slots[Change]
    logged: Slots[int]
    """A single slot that holds the length of the log."""
    slack: Slots[int]
    """A single slot that holds the sum of `high - low` over all spans. It is 0 once all are decided."""


@inlined
def blank_domains() -> Domains:
    log = slots(MOST_CHANGES, Change(0, 0, 0, 0))
    return Domains(slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0), log, slots(1, 0), slots(1, 0))


@kernel
def reset(graph: Graph, domains: Domains) -> None:
    """Allow every span up to two bridges, or up to one if it ends at a 1."""
    domains.low[NO_SPAN] = domains.high[NO_SPAN] = domains.logged[0] = domains.slack[0] = 0
    for span in range(graph.span_count):
        a, b = graph.spans[span]
        domains.low[span] = 0
        domains.high[span] = min(2, graph.islands[a].number, graph.islands[b].number)
        domains.slack[0] += domains.high[span]


@kernel
def narrow(domains: Domains, span: int, low: int, high: int, technique: int) -> None:
    """Intersect a span's domain with `low` to `high`, and log any change. The result must not be empty."""
    was_low, was_high = domains.low[span], domains.high[span]
    if low > was_low or high < was_high:
        low, high = max(low, was_low), min(high, was_high)
        domains.low[span], domains.high[span] = low, high
        domains.log[domains.logged[0]] = Change(span, was_low, was_high, technique)
        domains.logged[0] += 1
        domains.slack[0] -= was_high - high + low - was_low


@kernel
def sides_wider_than(graph: Graph, domains: Domains, island: int, width: int) -> Mask:
    """Return the island's sides on which `high - low` exceeds `width`."""
    sides = 0
    for side in range(SIDES):
        span = graph.sides[SIDES * island + side]
        sides |= (domains.high[span] - domains.low[span] > width) << side
    return sides


@kernel
def undo(domains: Domains, checkpoint: int) -> None:
    """Undo changes until the log is `checkpoint` long."""
    while domains.logged[0] > checkpoint:
        domains.logged[0] -= 1
        span, low, high, _ = domains.log[domains.logged[0]]
        domains.slack[0] += high - domains.high[span] + domains.low[span] - low
        domains.low[span], domains.high[span] = low, high
