"""Declares the features that a grid can be filtered by. `measures.py` measures them."""

from puzzlefarm.features import Feature
from puzzlefarm.games.sudoku.grades import TECHNIQUES
from puzzlefarm.kit.features import LEVEL, SCORE, solve_declarations, symmetry_declaration

_IN_WORDS = (
    "a unit has one place for a digit",
    "a square has one candidate",
    "a digit is confined to where a box and a line cross",
    "two squares of a unit have two candidates between them",
    "two digits have two places in a unit",
    "in two lines a digit is confined to two lines across them",
    "three squares of a unit have three candidates between them",
    "in three lines a digit is confined to three lines across them",
    "three digits have three places in a unit",
    "a square xy sees xz and yz",
    "a square xyz sees xz and yz",
    "a digit's only two places in a unit take opposite colours",
    "a supposed digit leads to a contradiction",
)

FEATURES = (
    LEVEL,
    Feature("hardest", "The hardest technique that the grading solver uses.", words=TECHNIQUES),
    SCORE,
    Feature("clues", "How many digits are given."),
    Feature("chain", "The length of the longest forcing chain needed, or 0."),
    symmetry_declaration("the clues"),
    Feature("empty_boxes", "How many boxes have no clue.", "layout"),
    Feature("empty_lines", "How many rows and columns have no clue.", "layout"),
    Feature("fullest_unit", "The most clues in one row, column or box.", "layout"),
    Feature("rarest_digit", "How many times the digit with the fewest clues is given.", "layout"),
    *solve_declarations(dict(zip(TECHNIQUES, _IN_WORDS, strict=True))),
    Feature("stalls", "How many times the singles run out, so that candidates must be struck.", "solve"),
    Feature("techniques", "How many different techniques beyond singles the grading solver uses.", "solve"),
)
