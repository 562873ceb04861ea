"""Gives hints. A hint is the next digit to write, with only the eliminations that lead to it."""

from collections.abc import Iterable

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.sudoku.checking import check
from puzzlefarm.games.sudoku.grades import HIDDEN_SINGLE, LOCKED_CANDIDATES, NAKED_SINGLE, TECHNIQUES
from puzzlefarm.games.sudoku.model import Position, Puzzle, Rules
from puzzlefarm.games.sudoku.sentences import place_name, sentence_of
from puzzlefarm.games.sudoku.squares import squares_of
from puzzlefarm.games.sudoku.steps import Candidate, CandidateGrid, Deduction
from puzzlefarm.kit.hints import mistake, out_of_techniques, solution_for_hints, solved
from puzzlefarm.models import Json


def hint(puzzle: Puzzle, position: Position) -> Hint:
    side = len(puzzle.grid)
    if position.grid and len(position.grid) != side:
        raise BadInput(f"The position has {len(position.grid)} rows, and the puzzle has {side}.")
    solution = solution_for_hints(check(puzzle, Rules(), None, 2), "grid")
    clues, written, right = (
        squares_of(rows).tolist() for rows in (puzzle.grid, position.grid or puzzle.grid, solution.grid)
    )
    for place, digit in enumerate(written):
        if digit not in (0, right[place]):
            text = f"The {digit} at {place_name(side, place)} is wrong. Take it back."
            return mistake(text, [divmod(place, side)])
    squares = [clue or digit for clue, digit in zip(clues, written, strict=True)]
    if all(squares):
        return solved("Every square has its digit.")
    return _as_hint(side, _steps_to_a_digit(CandidateGrid(side, squares)))


def warm_up(puzzle: Puzzle) -> None:
    """Compile the hint kernel. A first hint would not, because it is usually a single, found in Python."""
    CandidateGrid(len(puzzle.grid), squares_of(puzzle.grid).tolist()).apply(LOCKED_CANDIDATES)


def _steps_to_a_digit(grid: CandidateGrid) -> list[Deduction]:
    """Return the next single, preceded by the eliminations that it depends on."""
    made: list[Deduction] = []
    while (single := grid.single()) is None:
        found = next(filter(None, map(grid.apply, range(LOCKED_CANDIDATES, len(TECHNIQUES)))), None)
        if found is None:
            raise out_of_techniques("grid")
        made += found
    (place, digit), constraint = single
    technique, units = (NAKED_SINGLE, ()) if constraint.unit is None else (HIDDEN_SINGLE, (constraint.unit,))
    steps = [Deduction(technique, (place,), (digit,), units, frozenset(), constraint.ways)]
    for deduction in reversed(made):
        if any(deduction.struck & later.premises for later in steps):
            steps.append(deduction)
    return steps[::-1]


def _as_hint(side: int, steps: list[Deduction]) -> Hint:
    hardest, single = max(steps, key=lambda step: (step.technique, len(step.chain))), steps[-1]
    explained = [single] if hardest is single else [hardest, single]
    sentences = [sentence_of(side, step) for step in explained]
    if others := len(steps) - len(explained):
        sentences.insert(
            1, f"It takes {others} more elimination step{'s' * (others > 1)}, listed with this hint."
        )
    details = {
        "cell": list(divmod(single.places[0], side)),
        "digit": single.digits[0],
        "eliminations": _listed(side, [candidate for step in steps for candidate in sorted(step.struck)]),
        "steps": [_as_json(side, step) for step in steps],
    }
    cells = [divmod(place, side) for place in hardest.places]
    return Hint(TECHNIQUES[hardest.technique], " ".join(sentences), cells, details)


def _as_json(side: int, step: Deduction) -> Json:
    return {
        "rule": TECHNIQUES[step.technique],
        "text": sentence_of(side, step),
        "cells": [list(divmod(place, side)) for place in step.places],
        "digits": list(step.digits),
        "eliminations": _listed(side, sorted(step.struck)),
    } | ({"chain": _listed(side, step.chain)} if step.chain else {})


def _listed(side: int, candidates: Iterable[Candidate]) -> list[Json]:
    return [{"cell": list(divmod(place, side)), "digit": digit} for place, digit in candidates]
