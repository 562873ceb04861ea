"""Declares the features that a board can be filtered by. `measures.py` measures them."""

from puzzlefarm.features import Feature
from puzzlefarm.games.stars.grades import TECHNIQUES
from puzzlefarm.kit.features import LEVEL, SCORE, solve_declarations, symmetry_declaration

_IN_WORDS = (
    "a unit has one open square",
    "a region lies within one line",
    "a line lies within one region",
    "a star here would leave some unit with no square",
    "k regions lie within k lines",
    "k lines lie within k regions",
)

FEATURES = (
    LEVEL,
    Feature("hardest", "The hardest technique that the grading solver uses.", words=TECHNIQUES),
    SCORE,
    Feature("group", "The most regions or lines in a group that the grading solver uses, or 0."),
    Feature("smallest_region", "How many squares the smallest region has.", "layout"),
    Feature("largest_region", "How many squares the largest region has.", "layout"),
    Feature("straight_regions", "How many regions lie within one row or one column.", "layout"),
    Feature("inner_regions", "How many regions do not touch the edge of the board.", "layout"),
    symmetry_declaration("the stars"),
    *solve_declarations(dict(zip(TECHNIQUES, _IN_WORDS, strict=True))),
    Feature("first_star", "How many deductions come before the one that places the first star.", "solve"),
    Feature("techniques", "How many different techniques beyond last-square it takes.", "solve"),
)
