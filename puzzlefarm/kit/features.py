"""The features that most games share: their level, the course of a solve, and the symmetry of their clues."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from puzzlefarm.features import Feature
from puzzlefarm.geometry import Cell
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.models import Json

LEVEL = Feature("level", "Its level of difficulty.", words=LEVELS)
SCORE = Feature("score", "Orders the game's puzzles by difficulty.")

SYMMETRIES = ("none", "diagonal", "mirror", "half-turn", "quarter-turn")


class SolverStep(NamedTuple):
    """One step of the grading solver, which uses the simplest technique that applies."""

    technique: int
    """An index into the game's techniques, which are in order of difficulty."""
    deductions: int
    """How many deductions the step made."""
    open_moves: int
    """How many deductions that technique offered before the step."""


def solve_declarations(techniques: Mapping[str, str]) -> list[Feature]:
    """Declare what `solve_values` measures. `techniques` has each one's name and a few words on it."""
    shared = {
        "deductions": "How many deductions the grading solver makes in all.",
        "opening": "How many moves the simplest technique that applies offers at the start.",
        "narrowest": "The fewest moves that it offers at any step in the first three quarters of the solve.",
        "hardest_at": "What percentage of the deductions come before the first of the hardest technique.",
    }
    counts = {name: f"How many deductions use it: {words}." for name, words in techniques.items()}
    return [Feature(name, meaning, "solve") for name, meaning in (counts | shared).items()]


def solve_values(techniques: Sequence[str], steps: Sequence[SolverStep]) -> Json:
    """Sum up a solve. To get the same values for all twins, trace the solve of the least twin."""
    counts = dict.fromkeys(techniques, 0)
    for step in steps:
        counts[techniques[step.technique]] += step.deductions
    total = sum(counts.values())
    if not total:
        return counts | {"deductions": 0, "opening": 0, "narrowest": 0, "hardest_at": 0}
    before = [0, *accumulate(step.deductions for step in steps[:-1])]
    hardest = max(range(len(steps)), key=lambda place: steps[place].technique)
    # Every solve narrows to one move at its end, so the last quarter says nothing of the puzzle.
    early = (step.open_moves for step, done in zip(steps, before, strict=True) if 4 * done < 3 * total)
    return counts | {
        "deductions": total,
        "opening": steps[0].open_moves,
        "narrowest": min(early),
        "hardest_at": 100 * before[hardest] // total,
    }


def symmetry_declaration(things: str) -> Feature:
    """Declare the feature `symmetry` for the places of `things`, such as "the clues"."""
    meaning = f"The last of {', '.join(SYMMETRIES)} that maps the places of {things} onto themselves."
    return Feature("symmetry", meaning, "layout", SYMMETRIES)


def symmetry_of(cells: Collection[Cell], height: int, width: int) -> str:
    """Return the last of `SYMMETRIES` that the cells have. A mirror or a diagonal may lie either way."""
    places, bottom, right = set(cells), height - 1, width - 1
    if all((bottom - row, right - column) in places for row, column in places):
        is_fourfold = height == width and all((column, bottom - row) in places for row, column in places)
        return "quarter-turn" if is_fourfold else "half-turn"
    if all((row, right - column) in places for row, column in places) or all(
        (bottom - row, column) in places for row, column in places
    ):
        return "mirror"
    if height == width and (
        all((column, row) in places for row, column in places)
        or all((right - column, bottom - row) in places for row, column in places)
    ):
        return "diagonal"
    return "none"
