"""Hints. A hint is the free line whose leaving frees the most other lines."""

from collections import Counter

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.lines.model import Line, Position, Puzzle
from puzzlefarm.games.lines.referee import index_fault
from puzzlefarm.games.lines.solver import BlockingGraph, run_of
from puzzlefarm.kit.hints import mistake, no_hint, solved
from puzzlefarm.kit.wording import square_name, way_name


def hint(puzzle: Puzzle, position: Position) -> Hint:
    """Point out the player's first blocked move or, if there is none, the best line to take next."""
    order, count = position.order, len(puzzle.lines)
    if fault := index_fault(order, count):
        raise BadInput(f"The position {fault}.")
    graph = BlockingGraph(puzzle)
    if sum(map(len, graph.waves())) < count:
        raise no_hint("puzzle", "no-solution")
    if (turn := graph.first_blocked(order)) is not None:
        return _mistake(puzzle, order, turn)
    left = sorted(set(range(count)) - set(order))
    if not left:
        return solved("Every line has left. The shape is clear.")
    blockers = {line: graph.blockers(line, left) for line in left}
    frees = Counter(others[0] for others in blockers.values() if len(others) == 1)
    best = max((line for line in left if not blockers[line]), key=frees.__getitem__)
    line = puzzle.lines[best]
    text = f"The {_named(line)} can leave: nothing lies between it and the edge."
    if frees[best]:
        text += f" That frees {frees[best]} more."
    run = [list(cell) for cell in run_of(line, puzzle.height, puzzle.width)]
    return Hint("clear-run", text, line, {"line": best, "run": run})


def _mistake(puzzle: Puzzle, order: tuple[int, ...], turn: int) -> Hint:
    line, gone = puzzle.lines[order[turn]], set(order[:turn])
    owners = {cell: index for index, other in enumerate(puzzle.lines) if index not in gone for cell in other}
    obstacle = next(cell for cell in run_of(line, puzzle.height, puzzle.width) if cell in owners)
    text = (
        f"The {_named(line)} could not leave on move {turn + 1}: another line was in its way at "
        f"{square_name(obstacle)}. Go back to before that move."
    )
    return mistake(text, (*line, obstacle), {"line": order[turn], "blocker": owners[obstacle]})


def _named(line: Line) -> str:
    neck, head = line[-2:]
    return f"line that points {way_name(neck, head)} from {square_name(head)}"
