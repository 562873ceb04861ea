"""Applies a browser's taps to its position, in any game that has `Game.taps`."""

from collections.abc import Sequence
from dataclasses import asdict

from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.geometry import Cell
from puzzlefarm.kit.cells import beside
from puzzlefarm.models import Json, Model
from puzzlefarm.picture import Panel
from puzzlefarm.taps import Controls, Tap
from puzzlefarm_monitoring.page.board_drawing import drawn


class SentTap(Model):
    cell: Cell
    tool: str = ""
    side: Cell | None = None
    dragged_from: Cell | None = None


def played(game: AnyGame, puzzle: Model, position: Model, sent: Sequence[SentTap]) -> Json:
    """Return the board after the taps. `positions` has the one after each, or None if it changed nothing."""
    if (taps := game.taps) is None:
        raise AnswerIsNo(f"The game {game.about.name} does not say what a tap does. Try its steps.")
    # This refuses a position that does not fit the puzzle, and a puzzle that has no single solution.
    game.mistakes(puzzle, position)
    controls, board = taps.controls(puzzle), game.draw(puzzle, None).panels[0]
    positions, words = [], ""
    for tap in [_checked(one, board, controls) for one in sent]:
        before = position
        try:
            position, words = taps.tap(puzzle, position, tap), ""
        except AnswerIsNo as refusal:
            words = str(refusal)
        positions.append(None if position == before else position.to_dict())
    tally = taps.tally(puzzle, position)
    is_solved = (tally is None or tally.done >= tally.total) and game.is_solved(puzzle, position)
    if is_solved:
        words = "Solved!"
    elif tally and tally.done >= tally.total:
        words = words or "That is not the solution. A hint will show why."
    return drawn(game.draw_position(puzzle, position)) | {
        "positions": positions,
        "controls": asdict(controls) | {"tools": [tool._asdict() for tool in controls.tools]},
        "rules": game.about.rules_in_words,
        "tally": f"{tally.name}: {tally.done} of {tally.total}" if tally else "",
        "solved": is_solved,
        "words": words,
    }


def _checked(sent: SentTap, board: Panel, controls: Controls) -> Tap:
    tap = Tap(sent.cell, sent.tool, sent.side, sent.dragged_from)
    if tap.tool not in ([tool.name for tool in controls.tools] or [""]):
        raise BadInput(f"This game has no tool {quoted(tap.tool)}.")
    if tap.dragged_from and not controls.drags:
        raise BadInput("This game takes no drags.")
    if not all(0 <= row < board.height and 0 <= column < board.width for row, column in tap.cells):
        raise BadInput("A tap is off the board.")
    if not {tap.side, tap.dragged_from} <= {None, *beside(tap.cell)}:
        raise BadInput("A tap's `side` and `dragged_from` must be neighbours of its `cell`.")
    return tap
