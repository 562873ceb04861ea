"""Answers the script of a puzzle's board. The browser holds the position, so the server keeps no state."""

import json
import logging
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.check import read_position
from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, parse
from puzzlefarm.records import Record, json_text
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm_monitoring.page import frames, playing
from puzzlefarm_monitoring.page.board_drawing import drawn
from puzzlefarm_storage.bank import NotFound

log = logging.getLogger(__name__)

MOST_TAPS = 50


class Question(Model):
    """The form's field `question`, in JSON. A position that is None is the start."""

    position: Json | None = None
    taps: Annotated[tuple[playing.SentTap, ...], Field(max_length=MOST_TAPS)] = ()
    frame: Annotated[int, Field(ge=0)] = 0


def reply(record: Record, view: str, form: Mapping[str, str]) -> Json:
    """Return a view of the puzzle, or `why_not` if it has none. Raises `BadInput` for a bad question."""
    if view not in _VIEWS:
        raise NotFound(f"A puzzle has only the views {', '.join(_VIEWS)}.")
    try:
        values = json.loads(form.get("question", "{}"))
    except (ValueError, RecursionError):
        raise BadInput("The question is not JSON.") from None
    question = parse(Question, values, "In the question")
    try:
        return _VIEWS[view](record, question)
    except AnswerIsNo as error:
        return {"why_not": str(error)}
    except PuzzlefarmError:
        raise
    except Exception as error:
        # A plug-in may not expect every position that its model accepts.
        log.exception("The %s view of puzzle %s failed.", view, record.id)
        return {"why_not": f"The game's code raised {error!r}."}


def _read(name: str, puzzle: Json, position: Json | None) -> tuple[AnyGame, Model, Model]:
    try:
        game = load_game(name)
    except BadInput as error:
        raise AnswerIsNo(f"Its game cannot be loaded here. {error}") from None
    try:
        parsed = parse(game.about.puzzle, puzzle, "This puzzle is damaged")
    except BadInput as error:
        raise AnswerIsNo(str(error)) from None
    return game, parsed, read_position(game, position)


def _play(record: Record, question: Question) -> Json:
    return playing.played(*_read(record.game, record.puzzle, question.position), question.taps)


def _hint(record: Record, question: Question) -> Json:
    texts = json_text(record.puzzle), json.dumps(question.position)
    return frames.shown(_frames(frames.of_hint, record.game, *texts), question.frame)


def _steps(record: Record, question: Question) -> Json:
    texts = json_text(record.puzzle), json.dumps(None)
    return frames.shown(_frames(frames.of_solution, record.game, *texts), question.frame)


def _solution(record: Record, question: Question) -> Json:
    _read(record.game, record.puzzle, None)
    return drawn(picture_of(record, solved=True))


@lru_cache(maxsize=32)
def _frames(
    make: Callable[[AnyGame, Model, Model], list[frames.Frame]], game: str, puzzle: str, position: str
) -> list[frames.Frame]:
    """Solve once, and not again for each frame. The arguments are JSON text, so that they can be a key."""
    return make(*_read(game, json.loads(puzzle), json.loads(position)))


_VIEWS = {"play": _play, "hint": _hint, "steps": _steps, "solution": _solution}
