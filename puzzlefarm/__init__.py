"""Logic puzzles that nobody has to guess at."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlefarm.api import check, generate, hint
    from puzzlefarm.engine.check import Verdict
    from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
    from puzzlefarm.game import Hint
    from puzzlefarm.records import Record
    from puzzlefarm.settings import Settings, load_settings

__version__ = "0.1.0"

__all__ = [
    "AnswerIsNo",
    "BadInput",
    "Hint",
    "PuzzlefarmError",
    "Record",
    "Settings",
    "Verdict",
    "check",
    "generate",
    "hint",
    "load_settings",
]

_HOMES = {
    "AnswerIsNo": "errors",
    "BadInput": "errors",
    "Hint": "game",
    "PuzzlefarmError": "errors",
    "Record": "records",
    "Settings": "settings",
    "Verdict": "engine.check",
    "check": "api",
    "generate": "api",
    "hint": "api",
    "load_settings": "settings",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `puzzlefarm --help` waits for none of it.
    if name not in _HOMES:
        raise AttributeError(f"module 'puzzlefarm' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"puzzlefarm.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
