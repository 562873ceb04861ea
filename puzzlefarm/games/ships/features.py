"""Declares the features by which Ships puzzles can be filtered. `measures.py` finds their values."""

from puzzlefarm.features import Feature
from puzzlefarm.games.ships.grades import TECHNIQUES
from puzzlefarm.kit.features import LEVEL, SCORE, solve_declarations

_TECHNIQUES_IN_WORDS = {
    "full-line": "a line that has all its pieces is water elsewhere",
    "water-round": "there is water at a piece's corners, and where its shape shows that the ship stops",
    "ship-end": "a ship goes on from a given end or middle",
    "forced-line": "a line with just enough room has a piece on every open square",
    "no-fit": "a square where no missing ship fits is water",
    "unfinished-ship": "a ship goes on past a piece if every ship that fits there does",
    "only-places": "ships of one length take all their places if there are no more places than ships",
    "overlap": "what all places for one length cover is ship, and what all touch is water",
    "lookahead": "a supposed ship or water on one square leads to a contradiction",
}

FEATURES = (
    LEVEL,
    SCORE,
    Feature("hardest", "The hardest technique that the grading solver uses.", words=TECHNIQUES),
    Feature("lookaheads", "How many lookaheads the grading solver needs."),
    Feature("given", "How many squares are given.", "layout"),
    Feature("given_pieces", "How many of the given squares hold a piece of a ship.", "layout"),
    Feature("given_water", "How many of the given squares are water.", "layout"),
    Feature("empty_lines", "How many rows and columns have a count of 0.", "layout"),
    Feature("highest_count", "The highest count of a row or a column.", "layout"),
    Feature("edge_pieces", "How many of the solution's pieces lie along the edge of the board.", "layout"),
    *solve_declarations(_TECHNIQUES_IN_WORDS),
    Feature("longest_lookahead", "The most waves that one lookahead takes to its contradiction.", "solve"),
)
