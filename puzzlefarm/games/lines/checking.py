"""The verdict on a puzzle: it is cleared wave by wave, and a claimed order is played."""

from collections.abc import Sequence
from itertools import chain

from puzzlefarm.game import Finding
from puzzlefarm.games.lines.grades import grade_of
from puzzlefarm.games.lines.model import Puzzle, Rules, Solution
from puzzlefarm.games.lines.referee import fault_of
from puzzlefarm.games.lines.solver import Tangle

_MOST_NAMED = 8


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    tangle, lines = Tangle(puzzle), len(puzzle.lines)
    waves = tangle.waves()
    order = tuple(chain.from_iterable(waves))
    if len(order) < lines:
        return Finding(("no-solution",), message=_deadlock(tangle, sorted(set(range(lines)) - set(order))))
    grade = grade_of(puzzle.height * puzzle.width, list(map(len, waves)))
    if claimed is None:
        return Finding(solution=Solution(order=order), grade=grade)
    if fault := fault_of(claimed.order, tangle, lines):
        return Finding(("wrong-solution",), None, Solution(order=order), grade, message=f"The order {fault}.")
    return Finding(solution=claimed, grade=grade)


def _deadlock(tangle: Tangle, stuck: Sequence[int]) -> str:
    """Each stuck line waits for a stuck line, so following them must come round in a circle."""
    line, followed = stuck[0], []
    while line not in followed:
        followed.append(line)
        line = tangle.blockers(line, stuck)[0]
    circle = followed[followed.index(line) :]
    if len(circle) == 1:
        return f"The shape cannot be cleared: lines[{line}] points at its own body."
    named = ", ".join(f"lines[{one}]" for one in circle[:_MOST_NAMED])
    more = f" and {len(circle) - _MOST_NAMED} more" * (len(circle) > _MOST_NAMED)
    return f"The shape cannot be cleared: {named}{more} wait for one another in a circle."
