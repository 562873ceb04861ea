"""Gives as a hint the first step from the player's position."""

from puzzlefarm.game import Hint
from puzzlefarm.games.ships.deductions import tiers_of
from puzzlefarm.games.ships.lookaheads import failing, shortest
from puzzlefarm.games.ships.marks import Marks, marks_in
from puzzlefarm.games.ships.model import Position, Puzzle
from puzzlefarm.games.ships.sentences import MESSAGES
from puzzlefarm.games.ships.steps import mistakes, steps
from puzzlefarm.kit.hints import out_of_techniques, solved
from puzzlefarm.models import Json
from puzzlefarm.steps import REVEAL, Step


def hint(puzzle: Puzzle, position: Position) -> Hint:
    if wrong := mistakes(puzzle, position):
        return wrong[0]
    if (step := next(steps(puzzle, position), None)) is None:
        return solved("The whole fleet is found.")
    if step.rule == REVEAL:
        step = _any_water(marks_in(puzzle, position))
    details = _squares(step)
    if step.chain:
        details["chain"] = [
            {"rule": link.rule, "text": link.reason.in_words(MESSAGES), **_squares(link)}
            for link in step.chain[1:-1]
        ]
    return Hint(step.rule, step.reason.in_words(MESSAGES), [move.cell for move in step.moves], details)


def warm_up(puzzle: Puzzle) -> None:
    """Compile the kernel of the lookaheads, which a first hint seldom needs."""
    failing(marks_in(puzzle, Position()))


def _any_water(marks: Marks) -> Step:
    """Where no piece can be proved, a hint still gives water, which the steps leave out as not needed."""
    probes = [probe for _, tier in tiers_of(marks.layout) for probe in tier if probe(marks)] or shortest(
        marks
    )[1]
    if probes and (step := probes[0](marks)):
        return step
    raise out_of_techniques("puzzle")


def _squares(step: Step) -> Json:
    return {
        key: [list(move.cell) for move in step.moves if move.kind == kind]
        for key, kind in (("ships", "place"), ("water", "rule-out"))
    }
