"""Hints, and the marks that score each round played."""

from puzzlefarm.game import Hint
from puzzlefarm.games.slidesmith.finishes import shortest_finish
from puzzlefarm.games.slidesmith.model import Position, Puzzle
from puzzlefarm.games.slidesmith.referee import Played, replay
from puzzlefarm.games.slidesmith.sentences import MESSAGES
from puzzlefarm.games.slidesmith.steps import current_round, next_step
from puzzlefarm.kit.hints import solved
from puzzlefarm.models import Json


def hint(run: Puzzle, position: Position) -> Hint:
    """Return a tap that starts a shortest finish of the player's current round."""
    played = current_round(run, position)
    if played.finished:
        return solved("All five patterns are made.")
    step, cost = next_step(run, played)
    details = {"round": played.number, "fewest": cost}
    return Hint(step.rule, step.reason.in_words(MESSAGES), [step.moves[0].cell], details)


def marks(run: Puzzle, position: Position) -> list[Json]:
    """Return, for each round played, the moves taken and the fewest that were possible."""
    rounds = list(replay(run, position.taps))[: len(position.taps)]
    return [_mark(run, played) for played in rounds if played.moves or played.finished]


def _mark(run: Puzzle, played: Played) -> Json:
    fewest, _ = shortest_finish(run, played.number, played.before)
    return {
        "round": played.number,
        "moves": played.moves,
        "fewest": fewest,
        "finished": played.finished,
        "green": played.finished and played.moves == fewest,
    }
