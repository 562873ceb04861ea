"""The features by which runs can be filtered. measures.py finds their values."""

from puzzlefarm.features import Feature
from puzzlefarm.games.slidesmith.model import ROUNDS
from puzzlefarm.kit.features import SCORE

COSTS = tuple(f"cost_{number}" for number in range(1, ROUNDS + 1))
GAPS = ("corner", "edge", "inner", "centre")

FEATURES = (
    SCORE,
    Feature("widest_frontier", "The most boards that shortest finishes can leave after one round."),
    Feature("par", "The sum of the rounds' costs.", "layout"),
    Feature("tiles", "How many tiles the five patterns have in all.", "layout"),
    Feature("colours", "How many colours the patterns use.", "layout"),
    Feature("walls", "How many walls the board has.", "layout"),
    Feature("bars", "How many bars the walls form.", "layout"),
    Feature("longest_bar", "The most walls in one bar.", "layout"),
    Feature("gap", f"Where the gap starts: {', '.join(GAPS)}.", "layout", GAPS),
    *(Feature(name, f"The cost of round {number}.", "solve") for number, name in enumerate(COSTS, 1)),
    Feature("longest_round", "The greatest cost of a round.", "solve"),
    Feature("shortest_round", "The least cost of a round.", "solve"),
    Feature("opening", "How many boards the shortest finishes of the first round can leave.", "solve"),
    Feature("endings", "How many boards a player who never wastes a move can end on.", "solve"),
)
