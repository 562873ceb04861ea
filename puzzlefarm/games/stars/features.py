"""Declares the features that a board can be filtered by. `measures.py` measures them."""

from puzzlefarm.features import Feature
from puzzlefarm.games.stars.grades import TECHNIQUES
from puzzlefarm.kit.features import LEVEL, SCORE, solve_declarations, symmetry_declaration

_IN_WORDS = (
    "a unit has only as many open squares as it needs stars",
    "a region lies within one line",
    "a line lies within one region",
    "a unit fits in as many 2×2 blocks as it needs stars",
    "a star here would leave some unit no room for its stars",
    "a unit's stars do not fit without this square",
    "some regions lie within some lines, and need all their stars",
    "some lines lie within some regions, and need all their stars",
    "two neighbouring lines fit in as many 2×2 blocks as they need stars",
    "what other regions must or can put in a band of lines limits one region",
    "a star here would break a rule after further deductions",
)

FEATURES = (
    LEVEL,
    Feature("hardest", "The hardest technique that the grading solver uses.", words=TECHNIQUES),
    SCORE,
    Feature("group", "The most regions or lines in a group that the grading solver uses, or 0."),
    Feature("stars", "How many stars each row, column and region holds.", "layout"),
    Feature("smallest_region", "How many squares the smallest region has.", "layout"),
    Feature("largest_region", "How many squares the largest region has.", "layout"),
    Feature("straight_regions", "How many regions lie within one row or one column.", "layout"),
    Feature("inner_regions", "How many regions do not touch the edge of the board.", "layout"),
    symmetry_declaration("the stars"),
    *solve_declarations(dict(zip(TECHNIQUES, _IN_WORDS, strict=True))),
    Feature("first_star", "How many deductions come before the one that places the first star.", "solve"),
    Feature("techniques", "How many different techniques beyond last-square it takes.", "solve"),
)
