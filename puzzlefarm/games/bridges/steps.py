"""Solves a puzzle step by step, plays moves, and finds a position's mistakes."""

from collections.abc import Iterator, Sequence

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.bridges.checking import check
from puzzlefarm.games.bridges.deductions import between, link, tiers_of
from puzzlefarm.games.bridges.model import Position, Puzzle, Rules, cells_along
from puzzlefarm.games.bridges.sentences import MESSAGES
from puzzlefarm.games.bridges.spans import Known, Layout, Span, known_in, span_of
from puzzlefarm.games.bridges.what_ifs import WhatIfs
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints
from puzzlefarm.kit.proofs import steps_to_progress
from puzzlefarm.steps import REVEAL, Move, Step, phrase


def steps(puzzle: Puzzle, position: Position) -> Iterator[Step]:
    """Give each bridge that can be proved next, after the limits that it needs."""
    true, known = _true_counts(puzzle), known_in(puzzle, position)
    tiers, what_ifs = tiers_of(known.layout), WhatIfs(puzzle)
    while any(known.low[span] < count for span, count in true.items()):
        for step in steps_to_progress(known, tiers, what_ifs.shortest) or [_reveal(known, true)]:
            yield step
            known = known.after(step.moves)


def play(puzzle: Puzzle, position: Position, moves: Sequence[Move]) -> Position:
    built, limits = ({(a, b): count for a, b, count in each} for each in (position.bridges, position.limits))
    for move in moves:
        span, count = span_of(move), int(move.value)
        if move.kind == "link":
            built[span] = max(count, built.get(span, 0))
        else:
            limits[span] = min(count, limits.get(span, 2))
    return Position(
        bridges=tuple((a, b, count) for (a, b), count in built.items()),
        limits=tuple((a, b, count) for (a, b), count in limits.items()),
    )


def mistakes(puzzle: Puzzle, position: Position) -> list[Hint]:
    layout = Layout(puzzle)
    for a, b, _ in (*position.bridges, *position.limits):
        check_position((a, b), puzzle.height, puzzle.width)
        if a not in layout.numbers or b not in layout.numbers or len(cells_along(a, b)) < 2:
            raise BadInput(f"{list(a)} and {list(b)} are not two islands in one row or column.")
    true = _true_counts(puzzle)
    wrong = [
        *(
            ("mistake-too-many" if (a, b) in true else "mistake-bridge", (a, b))
            for a, b, count in position.bridges
            if count > true.get((a, b), 0)
        ),
        *(("mistake-limit", (a, b)) for a, b, count in position.limits if count < true.get((a, b), 0)),
    ]
    return [
        mistake(phrase(key, between=between(layout, span)).in_words(MESSAGES), span) for key, span in wrong
    ]


def _true_counts(puzzle: Puzzle) -> dict[Span, int]:
    solution = solution_for_hints(check(puzzle, Rules(), None, 2), "puzzle")
    return {(a, b): count for a, b, count in solution.bridges}


def _reveal(known: Known, true: dict[Span, int]) -> Step:
    span, count = next((span, count) for span, count in true.items() if known.low[span] < count)
    bridges = phrase("one-bridge" if count == 1 else "two-bridges")
    reason = phrase("reveal", bridges=bridges, between=between(known.layout, span))
    return Step(REVEAL, reason, span, [link(span, count)])
