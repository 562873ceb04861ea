"""The features by which puzzles of Lines can be filtered. measures.py finds their values."""

from puzzlefarm.features import Feature
from puzzlefarm.games.lines.shapes import SHAPE_NAMES
from puzzlefarm.kit.features import LEVEL, SCORE

SHAPES = (*SHAPE_NAMES, "other")

FEATURES = (
    LEVEL,
    SCORE,
    Feature("depth", "How many waves clear the shape."),
    Feature("free", "How many lines are free at the start."),
    Feature("shape", f"The first that fits, turned any way, of {', '.join(SHAPES)}.", "layout", SHAPES),
    Feature("lines", "How many lines there are.", "layout"),
    Feature("gaps", "How many squares of the shape hold no line.", "layout"),
    Feature("longest_line", "The most squares in one line.", "layout"),
    Feature("shortest_line", "The fewest squares in one line.", "layout"),
    Feature("straight_lines", "How many lines never bend.", "layout"),
    Feature("most_bends", "The most bends in one line.", "layout"),
    Feature("clear-run", "How many deductions use it: a free line leaves. There is one a line.", "solve"),
    Feature("narrowest", "The fewest lines in a wave, in the first three quarters of the solve.", "solve"),
    Feature("widest", "The most lines in a wave.", "solve"),
    Feature("bottlenecks", "How many waves have only one line.", "solve"),
)
