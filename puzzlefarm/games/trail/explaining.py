"""Turns the solver's deductions into steps, in the puzzle's own cells and numbers."""

from puzzlefarm.games.trail.board import Board, members
from puzzlefarm.games.trail.model import Puzzle
from puzzlefarm.games.trail.progress import Deduction
from puzzlefarm.kit.wording import way_name
from puzzlefarm.steps import SUPPOSE, Blank, Move, Phrase, Step, cell_phrase, phrase

_WITH_TWO_SENTENCES = ("parity", "what-if", SUPPOSE)
"""The rules that can either lay a link or rule one out."""
_WITHOUT_A_CELL = ("loop", "order", "no-route")
"""The contradictions whose sentences name no cell."""


def step_of(puzzle: Puzzle, board: Board, deduction: Deduction) -> Step:
    links = sorted(
        (board.cells_of_link(link), deduction.lays >> link & 1) for link in members(deduction.decides)
    )
    moves = [Move("link" if value else "limit", cell, value, to) for (cell, to), value in links]
    chain = [step_of(puzzle, board, one) for one in deduction.chain]
    if moves:
        reason = _reason(puzzle, board, deduction)
    else:
        reason = phrase("contradiction", outcome=_outcome(puzzle, board, deduction))
    return Step(deduction.rule, reason, board.cells_of(deduction.squares), moves, chain)


def _reason(puzzle: Puzzle, board: Board, deduction: Deduction) -> Phrase:
    rule, cell = deduction.rule, board.cells[deduction.place]
    others = sorted(board.cells[board.beyond(deduction.place, link)] for link in members(deduction.decides))
    ways = [phrase(way_name(cell, other)) for other in others]
    values = _numbers(puzzle, board, deduction) | {"way": ways if len(ways) > 1 else ways[0]}
    if rule == "one-way" and cell in (puzzle.numbers[0], puzzle.numbers[-1]):
        return phrase("one-way-end", number=puzzle.numbers.index(cell) + 1, **values)
    if deduction.chain:
        values["outcome"] = _outcome(puzzle, board, deduction.chain[-1])
    message = f"{rule}-limit" if deduction.cuts and rule in _WITH_TWO_SENTENCES else rule
    return phrase(message, cell=cell_phrase(cell), **values)


def _outcome(puzzle: Puzzle, board: Board, contradiction: Deduction) -> Phrase:
    values = _numbers(puzzle, board, contradiction)
    if contradiction.rule not in _WITHOUT_A_CELL:
        values["cell"] = cell_phrase(board.cells[contradiction.place])
    return Phrase(f"breaks-{contradiction.rule}", values)


def _numbers(puzzle: Puzzle, board: Board, deduction: Deduction) -> dict[str, Blank]:
    numbers = sorted(puzzle.numbers.index(board.cells[place]) + 1 for place in deduction.numbers)
    return dict(zip(("number", "other"), numbers, strict=False))
