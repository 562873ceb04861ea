"""Tests what can be tested of any game's taps. Whether they can reach the solution is for its own tests."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from puzzlefarm.engine.check import read_position
from puzzlefarm.engine.solving import Solving
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.kit.cells import all_cells, beside
from puzzlefarm.picture import Panel
from puzzlefarm.taps import Controls, Tap

_MOST_MOVES = 12
"""Each move that changes the position costs a check of the puzzle."""


def faults_in_taps(solving: Solving) -> Iterator[str]:
    game, puzzle, position = solving.game, solving.puzzle, solving.positions[0]
    if (taps := game.taps) is None:
        return
    controls, tally = taps.controls(puzzle), taps.tally(puzzle, solving.positions[-1])
    if any(len(set(parts)) < len(parts) for parts in zip(*controls.tools, strict=True)):
        yield "two tools have the same name or key."
    if solving.solved and tally and tally.done < tally.total:
        yield f"the tally of the solution is {tally.done} of {tally.total}, so it never counts as solved."
    start = game.draw_position(puzzle, position)
    tries, pictures = every_tap(start.panels[0], controls), []
    Random(0).shuffle(tries)
    for tap in tries:
        before = position
        with suppress(AnswerIsNo):
            position = taps.tap(puzzle, position, tap)
        if position == before:
            continue
        try:
            game.mistakes(puzzle, read_position(game, position.to_dict()))
        except BadInput as error:
            yield f"{tap} gives a position that the game refuses. {error}"
        pictures.append(game.draw_position(puzzle, position))
        if len(pictures) == _MOST_MOVES:
            break
    if all(picture == start for picture in pictures):
        yield "no tap changes what `draw_position` draws."


def every_tap(board: Panel, controls: Controls) -> list[Tap]:
    """List all that a player could do on a board."""
    cells, taps = all_cells(board.height, board.width), []
    for tool in [tool.name for tool in controls.tools] or [""]:
        taps += [Tap(cell, tool, side) for cell in cells for side in (None, *beside(cell))]
        if controls.drags:
            taps += [Tap(cell, tool, None, one) for cell in cells for one in beside(cell) if one in cells]
    return taps
