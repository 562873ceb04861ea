"""The rules in plain Python, applied to the order in which someone takes the lines."""

from collections.abc import Sequence

from puzzlefarm.games.lines.solver import Tangle


def misnamed(order: Sequence[int], lines: int) -> str | None:
    """How `order` names a line that is not there, or one twice."""
    seen = set()
    for line in order:
        if not 0 <= line < lines:
            return f"names line {line}, but the lines go from 0 to {lines - 1}"
        if line in seen:
            return f"names line {line} twice"
        seen.add(line)
    return None


def fault_of(order: Sequence[int], tangle: Tangle, lines: int) -> str | None:
    if fault := misnamed(order, lines):
        return fault
    if (turn := tangle.first_blocked(order)) is not None:
        blocker = tangle.blockers(order[turn], sorted(set(range(lines)) - set(order[:turn])))[0]
        return f"takes lines[{order[turn]}] while lines[{blocker}] is in its way"
    return f"takes {len(order)} of the {lines} lines" if len(order) < lines else None
