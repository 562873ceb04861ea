"""Draws a step on its game's picture of the position: the cells to look at, the move, and any what-if."""

from collections.abc import Iterable
from dataclasses import replace
from textwrap import wrap

from puzzlefarm.game import AnyGame
from puzzlefarm.geometry import Cell
from puzzlefarm.models import Model
from puzzlefarm.picture import Highlight, Panel, Picture
from puzzlefarm.steps import Move, Step

LEGEND = "( ) marks the cells to look at, [ ] the move, and ! ! where a what-if breaks a rule."
_NOTE_WIDTH = 72


def step_picture(game: AnyGame, puzzle: Model, step: Step, before: Model, after: Model) -> Picture:
    """Draw the position after a step. A what-if gets a second board, as it would be under the supposition."""
    picture = move_picture(game, puzzle, step, before, after)
    board, *others = picture.panels
    boards = [board]
    notes = wrap(step.reason.in_words(game.about.messages), _NOTE_WIDTH)
    if step.chain:
        moves = [move for link in step.chain for move in link.moves]
        supposed = game.draw_position(puzzle, game.play(puzzle, before, moves)).panels[0]
        boards.append(replace(_highlighted(supposed, (), moves, step.chain[-1].cells), caption="What if"))
    # The step's own text already has the supposition and the contradiction, so list only a longer chain.
    for number, link in enumerate(step.chain if len(step.chain) > 2 else (), 1):
        text = f"{number}. {link.reason.in_words(game.about.messages)}"
        notes += wrap(text, _NOTE_WIDTH, subsequent_indent="   ")
    return replace(picture, panels=[*boards, *others], notes=[*picture.notes, *notes], legend="")


def move_picture(game: AnyGame, puzzle: Model, step: Step, before: Model, after: Model) -> Picture:
    """Draw a step on one board, without its words or its what-if."""
    # A tap moves or removes what it points at, so it makes sense only on the board that it is made on.
    is_tap = any(move.kind == "tap" for move in step.moves)
    return outlined(game.draw_position(puzzle, before if is_tap else after), step.cells, step.moves)


def link_picture(game: AnyGame, puzzle: Model, step: Step, before: Model, index: int) -> Picture:
    """Draw a what-if as far as one link of its chain. The last link is the contradiction."""
    link, moves = step.chain[index], [move for one in step.chain[: index + 1] for move in one.moves]
    picture = game.draw_position(puzzle, game.play(puzzle, before, moves))
    if index == len(step.chain) - 1:
        return outlined(picture, broken=link.cells)
    return outlined(picture, link.cells, link.moves)


def outlined(
    picture: Picture, reasons: Iterable[Cell] = (), moves: Iterable[Move] = (), broken: Iterable[Cell] = ()
) -> Picture:
    """Outline cells of a picture's board: reasons in orange, moves in green, and what is broken in red."""
    board, *others = picture.panels
    return replace(picture, panels=[_highlighted(board, reasons, moves, broken), *others])


def _highlighted(
    board: Panel, reasons: Iterable[Cell], moves: Iterable[Move], broken: Iterable[Cell] = ()
) -> Panel:
    moved = [cell for move in moves for cell in (move.cell, move.to) if cell]
    highlights = {cell: Highlight(cell, "orange", "()") for cell in reasons}
    highlights |= {cell: Highlight(cell, "green", "[]") for cell in moved}
    highlights |= {cell: Highlight(cell, "red", "!!") for cell in broken}
    return replace(board, marks=[*board.marks, *highlights.values()])
