"""Gives hints. A hint is the steps as far as the next digit to write."""

from collections.abc import Iterable

from puzzlefarm.game import Hint
from puzzlefarm.games.sudoku.candidates import CandidateGrid
from puzzlefarm.games.sudoku.deductions import Deduction, deductions_by
from puzzlefarm.games.sudoku.grades import LOCKED_CANDIDATES
from puzzlefarm.games.sudoku.model import Position, Puzzle
from puzzlefarm.games.sudoku.sentences import MESSAGES
from puzzlefarm.games.sudoku.steps import mistakes, steps_to_a_digit
from puzzlefarm.kit.hints import out_of_techniques, solved
from puzzlefarm.models import Json
from puzzlefarm.steps import Move, Step


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    grid = CandidateGrid.of(puzzle, position)
    if all(grid.squares):
        return solved("Every square has its digit.")
    if explained := steps_to_a_digit(grid):
        return _as_hint(grid.side, explained)
    raise out_of_techniques("grid")


def warm_up(puzzle: Puzzle) -> None:
    """Compile the steps' kernel. A first hint would not, because it is usually a single, found in Python."""
    deductions_by(CandidateGrid.of(puzzle, Position()), LOCKED_CANDIDATES)


def _as_hint(side: int, explained: list[tuple[Deduction, Step]]) -> Hint:
    deduction, hardest = max(explained, key=lambda one: (one[0].technique, len(one[1].chain)))
    single = explained[-1][1]
    sentences = [_text(step) for step in ([single] if hardest is single else [hardest, single])]
    if others := len(explained) - len(sentences):
        sentences.insert(
            1, f"It takes {others} more elimination step{'s' * (others > 1)}, listed with this hint."
        )
    details = _listed(single.moves)[0] | {
        "eliminations": _listed(move for _, step in explained[:-1] for move in step.moves),
        "steps": [_as_json(side, *one) for one in explained],
    }
    cells = [divmod(place, side) for place in deduction.places]
    return Hint(hardest.rule, " ".join(sentences), cells, details)


def _as_json(side: int, deduction: Deduction, step: Step) -> Json:
    return {
        "rule": step.rule,
        "text": _text(step),
        "cells": [list(divmod(place, side)) for place in deduction.places],
        "digits": list(deduction.digits),
        "eliminations": _listed(move for move in step.moves if move.kind == "rule-out"),
    } | ({"chain": _listed(move for link in step.chain for move in link.moves)} if step.chain else {})


def _text(step: Step) -> str:
    return " ".join(one.reason.in_words(MESSAGES) for one in (step, *step.chain))


def _listed(moves: Iterable[Move]) -> list[Json]:
    return [{"cell": list(move.cell), "digit": move.value} for move in moves]
