"""Hints. A hint is the first fish that the steps find from the player's position, with the reason."""

from puzzlefarm.game import Hint
from puzzlefarm.games.seiche.model import Position, Puzzle
from puzzlefarm.games.seiche.sentences import MESSAGES
from puzzlefarm.games.seiche.steps import mistakes, steps
from puzzlefarm.kit.hints import solved
from puzzlefarm.models import Json
from puzzlefarm.steps import Step


def hint(pond: Puzzle, position: Position) -> Hint:
    """Point out the player's first mistake or, if there is none, the next fish."""
    if wrong := mistakes(pond, position):
        return wrong[0]
    what_ifs = []
    for step in steps(pond, position):
        if step.chain:
            what_ifs.append(step)
        elif step.moves[0].kind == "place":
            return _hint_of(pond, what_ifs, step)
    return solved("Every fish is caught.")


def _hint_of(pond: Puzzle, what_ifs: list[Step], find: Step) -> Hint:
    text = " ".join(step.reason.in_words(MESSAGES) for step in (*what_ifs, find))
    details: Json = {}
    if what_ifs:
        details["ruled_out"] = sorted(list(step.moves[0].cell) for step in what_ifs)
    elif find.rule == "one-tile-left":
        details["ripple"] = next(list(ripple) for ripple in pond.ripples if ripple[:2] == find.cells[0])
    return Hint("what-if" if what_ifs else find.rule, text, [find.moves[0].cell], details)
