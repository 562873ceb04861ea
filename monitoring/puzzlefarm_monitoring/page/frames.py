"""Turns a solution or a hint into frames to page through: one for each step, and each link of a what-if."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from puzzlefarm.engine.solving import Solving
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model
from puzzlefarm.picture import Picture
from puzzlefarm.rendering.step_pictures import link_picture, move_picture, outlined
from puzzlefarm.steps import Step
from puzzlefarm_monitoring.page.board_drawing import drawn

_RULING_OUT = {"rule-out", "limit"}


class Frame(NamedTuple):
    """A board with its words. The frames of one step share a `title`. Only the one asked for is drawn."""

    title: str
    text: str
    draw: Callable[[], Picture]
    is_supposed: bool = False


def shown(frames: list[Frame], index: int) -> Json:
    """Return one frame, with the words of all the frames of its step."""
    if index >= len(frames):
        raise BadInput(f"The frames go from 0 to {len(frames) - 1}.")
    frame = frames[index]
    lines = [{"frame": at, "text": one.text} for at, one in enumerate(frames) if one.title == frame.title]
    return drawn(frame.draw()) | {
        "frame": index,
        "frames": len(frames),
        "title": frame.title,
        "text": frame.text,
        "is_supposed": frame.is_supposed,
        "chain": lines if len(lines) > 1 else [],
    }


def of_solution(game: AnyGame, puzzle: Model, start: Model) -> list[Frame]:
    solving = Solving(game, puzzle, start)
    frames = [Frame("Start", game.about.rules_in_words, partial(game.draw_position, puzzle, start))]
    for number, (step, around) in enumerate(zip(solving.steps, pairwise(solving.positions), strict=True), 1):
        frames += _of_step(game, puzzle, f"Step {number} of {len(solving.steps)}", step, *around)
    ending = "Solved." if solving.solved else "The game can give no further steps."
    return [*frames, Frame("End", ending, partial(game.draw_position, puzzle, solving.positions[-1]))]


def of_hint(game: AnyGame, puzzle: Model, position: Model) -> list[Frame]:
    """Show the mistakes, or else the steps up to the first that does more than rule out."""
    mistakes, board = game.mistakes(puzzle, position), game.draw_position(puzzle, position)
    if mistakes:
        return [
            Frame(
                f"Mistake {number} of {len(mistakes)}", one.text, partial(outlined, board, broken=one.cells)
            )
            for number, one in enumerate(mistakes, 1)
        ]
    taken = []
    for step in game.steps(puzzle, position):
        rules_out = bool(step.moves) and all(move.kind in _RULING_OUT for move in step.moves)
        taken.append((step, position, after := game.play(puzzle, position, step.moves if rules_out else ())))
        if not rules_out:
            break
        position = after
    if not taken:
        hint = game.hint(puzzle, position)
        return [Frame("Hint", hint.text, partial(outlined, board, hint.cells))]
    titles = [f"Hint, step {n} of {len(taken)}" for n in range(1, len(taken) + 1)] if taken[1:] else ["Hint"]
    return [
        frame
        for title, one in zip(titles, taken, strict=True)
        for frame in _of_step(game, puzzle, title, *one)
    ]


def _of_step(
    game: AnyGame, puzzle: Model, title: str, step: Step, before: Model, after: Model
) -> Iterator[Frame]:
    title, messages = f"{title} · {step.rule.replace('-', ' ')}", game.about.messages
    for index, link in enumerate(step.chain):
        draw = partial(link_picture, game, puzzle, step, before, index)
        yield Frame(title, link.reason.in_words(messages), draw, is_supposed=True)
    yield Frame(
        title, step.reason.in_words(messages), partial(move_picture, game, puzzle, step, before, after)
    )
