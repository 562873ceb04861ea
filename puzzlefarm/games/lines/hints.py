"""Hints. A hint is the player's first blocked move or, if there is none, the next step."""

from puzzlefarm.game import Hint
from puzzlefarm.games.lines.model import Position, Puzzle
from puzzlefarm.games.lines.sentences import MESSAGES
from puzzlefarm.games.lines.steps import mistakes, steps
from puzzlefarm.kit.hints import solved


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    step = next(steps(puzzle, position), None)
    if step is None:
        return solved("Every line has left. The shape is clear.")
    index = int(step.moves[0].value)
    details = {"line": index, "run": [list(cell) for cell in step.cells]}
    return Hint(step.rule, step.reason.in_words(MESSAGES), puzzle.lines[index], details)
