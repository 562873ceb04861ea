"""Checks an order of taking the lines against the rules, in plain Python."""

from collections.abc import Sequence

from puzzlefarm.errors import quoted
from puzzlefarm.games.lines.solver import BlockingGraph


def index_fault(order: Sequence[int], lines: int) -> str | None:
    """Return a message if `order` names a line that does not exist or names one twice, or else None."""
    seen = set()
    for line in order:
        if not 0 <= line < lines:
            return f"names line {quoted(line)}, but the lines go from 0 to {lines - 1}"
        if line in seen:
            return f"names line {line} twice"
        seen.add(line)
    return None


def fault_of(order: Sequence[int], graph: BlockingGraph, lines: int) -> str | None:
    """Return why `order` is not a solution, or None if it is one."""
    if fault := index_fault(order, lines):
        return fault
    if (turn := graph.first_blocked(order)) is not None:
        blocker = graph.blockers(order[turn], sorted(set(range(lines)) - set(order[:turn])))[0]
        return f"takes lines[{order[turn]}] while lines[{blocker}] is in its way"
    return f"takes {len(order)} of the {lines} lines" if len(order) < lines else None
