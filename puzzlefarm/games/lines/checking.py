"""Checks a puzzle by clearing it wave by wave, and replays a claimed order."""

from collections.abc import Sequence
from itertools import chain

from puzzlefarm.game import Finding
from puzzlefarm.games.lines.grades import grade_of
from puzzlefarm.games.lines.model import Puzzle, Rules, Solution
from puzzlefarm.games.lines.referee import fault_of
from puzzlefarm.games.lines.solver import BlockingGraph

_MOST_NAMED = 8


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    """Return the puzzle's problems, solution and grade, and check the claimed solution if there is one."""
    graph, lines = BlockingGraph(puzzle), len(puzzle.lines)
    waves = graph.waves()
    order = tuple(chain.from_iterable(waves))
    if len(order) < lines:
        return Finding(("no-solution",), message=_deadlock(graph, sorted(set(range(lines)) - set(order))))
    grade = grade_of(puzzle.height * puzzle.width, list(map(len, waves)))
    if claimed is None:
        return Finding(solution=Solution(order=order), grade=grade)
    if fault := fault_of(claimed.order, graph, lines):
        return Finding(("wrong-solution",), None, Solution(order=order), grade, message=f"The order {fault}.")
    return Finding(solution=claimed, grade=grade)


def _deadlock(graph: BlockingGraph, stuck: Sequence[int]) -> str:
    """Describe a cycle of lines that wait for one another.

    Every stuck line waits for a stuck line, so following the blockers from any of them reaches a cycle.
    """
    line, followed = stuck[0], []
    while line not in followed:
        followed.append(line)
        line = graph.blockers(line, stuck)[0]
    circle = followed[followed.index(line) :]
    if len(circle) == 1:
        return f"The shape cannot be cleared: lines[{line}] points at its own body."
    named = ", ".join(f"lines[{one}]" for one in circle[:_MOST_NAMED])
    more = f" and {len(circle) - _MOST_NAMED} more" * (len(circle) > _MOST_NAMED)
    return f"The shape cannot be cleared: {named}{more} wait for one another in a circle."
