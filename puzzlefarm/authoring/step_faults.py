"""Tests what can be tested of any game's steps. Whether each reason is true is for the game's own tests."""

import json
from collections.abc import Iterator
from itertools import pairwise
from xml.etree import ElementTree

from puzzlefarm.engine.check import read_position
from puzzlefarm.engine.solving import Solving
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.rendering import as_svg, as_text
from puzzlefarm.rendering.step_pictures import step_picture
from puzzlefarm.steps import SUPPOSE, Step


def faults_in_steps(solving: Solving) -> Iterator[str]:
    game, puzzle = solving.game, solving.puzzle
    for number, (step, around) in enumerate(zip(solving.steps, pairwise(solving.positions), strict=True), 1):
        yield from (f"step {number} {fault}." for fault in _faults(game, puzzle, step, *around))
    if not solving.solved:
        yield "the last step does not finish the puzzle."


def _faults(game: AnyGame, puzzle: Model, step: Step, before: Model, after: Model) -> Iterator[str]:
    try:
        json.dumps(step.to_dict(game.about.messages))
    except KeyError as error:
        yield f"uses {error}, which is not among the game's messages or the phrase's values"
        return
    if before == after:
        yield "adds nothing to the position"
    if read_position(game, after.to_dict()) != after:
        yield "gives a position that changes on its way through JSON"
    if mistakes := game.mistakes(puzzle, after):
        yield f"contradicts the solution: {mistakes[0].text.rstrip('.')}"
    if step.chain and (len(step.chain) < 2 or step.chain[0].rule != SUPPOSE or step.chain[-1].moves):
        yield "has a chain that does not lead from a supposition to a contradiction"
    picture = step_picture(game, puzzle, step, before, after)
    board = picture.panels[0]
    cells = [*step.cells, *(cell for move in step.moves for cell in (move.cell, move.to) if cell)]
    if not all(0 <= row < board.height and 0 <= column < board.width for row, column in cells):
        yield "names a cell that is off the board"
    ElementTree.fromstring(as_svg([(as_text(picture), picture)]))
