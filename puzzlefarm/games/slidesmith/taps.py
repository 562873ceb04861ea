"""Playing by hand: a tap slides tiles, and counts in the first round whose pattern is not made yet."""

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.games.slidesmith.model import MOST_TAPS, ROUNDS, Position, Puzzle
from puzzlefarm.games.slidesmith.steps import current_round, play
from puzzlefarm.steps import Move
from puzzlefarm.taps import Controls, Tally, Tap


def controls(run: Puzzle) -> Controls:
    return Controls("Tap a tile in the gap's row or column to slide it. Make the patterns in order.")


def tap(run: Puzzle, position: Position, tap: Tap) -> Position:
    played = current_round(run, position)
    if played.finished or played.moves == MOST_TAPS:
        return position
    after = play(run, position, [Move("tap", tap.cell, played.number)])
    try:
        current_round(run, after)
    except BadInput:
        raise AnswerIsNo("Only a tile in line with the gap can slide, and not through a wall.") from None
    return after


def tally(run: Puzzle, position: Position) -> Tally:
    played = current_round(run, position)
    return Tally(played.number - 1 + played.finished, ROUNDS, "Patterns made")
