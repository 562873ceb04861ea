"""Declares the features by which Bridges puzzles can be filtered. `measures.py` finds their values."""

from puzzlefarm.features import Feature
from puzzlefarm.games.bridges.grades import TECHNIQUES
from puzzlefarm.kit.features import LEVEL, SCORE, solve_declarations, symmetry_declaration

_TECHNIQUES_IN_WORDS = {
    "counting": "a span takes what the island's other spans cannot, and no more than they leave",
    "crossing": "a bridge closes the spans that it crosses",
    "isolated-pair": "two 1s, or two 2s, cannot spend all their bridges on each other",
    "closed-group": "a span cannot be filled if that completes a group too early",
    "only-link": "the last open span between some islands and the rest has a bridge",
    "what-if": "a supposed number of bridges leads to a broken rule",
}

FEATURES = (
    LEVEL,
    SCORE,
    Feature("hardest", "The hardest technique that the grading solver uses.", words=TECHNIQUES),
    Feature("what_ifs", "How many what-ifs the grading solver needs."),
    Feature("islands", "How many islands it has.", "layout"),
    Feature("ones", "How many islands have the number 1.", "layout"),
    Feature("highest_number", "The highest number on an island.", "layout"),
    Feature("double_bridges", "How many pairs of islands share two bridges.", "layout"),
    Feature("longest_bridge", "How many squares of water the longest bridge crosses.", "layout"),
    Feature("cycles", "How many areas the solution's bridges enclose, which is 0 for a tree.", "layout"),
    symmetry_declaration("the islands"),
    *solve_declarations(_TECHNIQUES_IN_WORDS),
    Feature(
        "longest_what_if", "The most spans that one what-if narrows on its way to a broken rule.", "solve"
    ),
)
