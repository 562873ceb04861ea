"""The features by which ponds can be filtered. measures.py finds their values."""

from puzzlefarm.features import Feature
from puzzlefarm.kit.features import SCORE, solve_declarations, symmetry_declaration

TECHNIQUES = {
    "ring-has-fish": "a tile is empty, because its ring has its fish",
    "counting": "two or more fish are left, and just as many open tiles",
    "one-tile-left": "a ring has one open tile, which is its fish",
    "last-fish": "the last fish is where all the waiting rings cross, and the other tiles are empty",
    "what-if": "a tile is settled by supposing the opposite",
}

FEATURES = (
    SCORE,
    Feature("what_ifs", "How many rounds of what-ifs the reader needs."),
    Feature("hidden_fish", "How many fish are not yet found when the plain rules first stop."),
    Feature("rings", "How many rings the pond has."),
    Feature("fish", "How many fish the pond has.", "layout"),
    Feature("shore_fish", "How many fish are in the outermost rows and columns.", "layout"),
    Feature("smallest_radius", "The radius of the smallest ring.", "layout"),
    Feature("largest_radius", "The radius of the largest ring.", "layout"),
    Feature("whole_rings", "How many rings lie wholly in the rectangle.", "layout"),
    symmetry_declaration("the ripples"),
    Feature("hardest", "The hardest technique that the reader uses.", "solve", tuple(TECHNIQUES)),
    *solve_declarations(TECHNIQUES),
)
