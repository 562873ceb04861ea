"""Declares the features that a board can be filtered by. `measures.py` measures them."""

from puzzlefarm.features import Feature
from puzzlefarm.kit.features import LEVEL, SCORE, symmetry_declaration

FEATURES = (
    LEVEL,
    SCORE,
    Feature("numbers", "How many squares have a number."),
    Feature("longest_leg", "The most steps from one number to the next."),
    Feature("shortest_leg", "The fewest steps from one number to the next.", "layout"),
    Feature("detour", "The most steps that a leg takes beyond the shortest way on an empty board.", "layout"),
    Feature("turns", "In how many squares the path turns.", "layout"),
    Feature("longest_straight", "The most steps that the path takes without a turn.", "layout"),
    Feature("ends_apart", "How many rows plus columns part the first number from the last.", "layout"),
    Feature("walls", "How many walls the board has, each as long as one square.", "layout"),
    symmetry_declaration("the walls"),
    Feature("guesses", "How many guesses the counter makes to prove that there is one path.", "solve"),
    Feature("unsure", "How many squares still lack a link when the counter first guesses, or 0.", "solve"),
    Feature("reveals", "How many steps of `solve` give a link away without a reason.", "solve"),
)
