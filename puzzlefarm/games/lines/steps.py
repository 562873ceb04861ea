"""Steps. Each takes the free line whose leaving frees the most other lines."""

from collections import Counter
from collections.abc import Iterator, Sequence

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.lines.model import Line, Position, Puzzle
from puzzlefarm.games.lines.referee import index_fault
from puzzlefarm.games.lines.sentences import MESSAGES
from puzzlefarm.games.lines.solver import BlockingGraph, run_of
from puzzlefarm.kit.hints import mistake, no_hint
from puzzlefarm.kit.wording import square_name, way_name
from puzzlefarm.steps import Move, Phrase, Step, cell_phrase, phrase


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    graph = _graph_of(puzzle, position)
    left = sorted(set(range(len(puzzle.lines))) - set(position.order))
    blockers = {line: graph.blockers(line, left) for line in left}
    while blockers:
        frees = Counter(others[0] for others in blockers.values() if len(others) == 1)
        best = max((line for line, others in blockers.items() if not others), key=frees.__getitem__)
        line = puzzle.lines[best]
        if frees[best]:
            reason = phrase("leaves-and-frees", line=_named(line), count=frees[best])
        else:
            reason = phrase("leaves", line=_named(line))
        yield Step(
            "clear-run", reason, run_of(line, puzzle.height, puzzle.width), [Move("tap", line[-1], best)]
        )
        del blockers[best]
        blockers = {line: [one for one in others if one != best] for line, others in blockers.items()}


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    return Position(order=(*position.order, *(int(move.value) for move in moves)))


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    """Point out each line that left while another was in its way."""
    _graph_of(puzzle, position)
    owners = {cell: index for index, line in enumerate(puzzle.lines) for cell in line}
    found = []
    for turn, index in enumerate(position.order, 1):
        line = puzzle.lines[index]
        if obstacle := next(
            (cell for cell in run_of(line, puzzle.height, puzzle.width) if cell in owners), None
        ):
            text = (
                f"{_named(line).in_words(MESSAGES)} could not leave on move {turn}: another line was in its "
                f"way at {square_name(obstacle)}. Go back to before that move."
            )
            found.append(mistake(text, (*line, obstacle), {"line": index, "blocker": owners[obstacle]}))
        for cell in line:
            del owners[cell]
    return found


def _graph_of(puzzle: Puzzle, position: Position) -> BlockingGraph:
    """Raise if the position does not fit the puzzle, or if the shape cannot be cleared."""
    if fault := index_fault(position.order, len(puzzle.lines)):
        raise BadInput(f"The position {fault}.")
    graph = BlockingGraph(puzzle)
    if sum(map(len, graph.waves())) < len(puzzle.lines):
        raise no_hint("puzzle", "no-solution")
    return graph


def _named(line: Line) -> Phrase:
    neck, head = line[-2:]
    return phrase("line", way=phrase(way_name(neck, head)), head=cell_phrase(head))
